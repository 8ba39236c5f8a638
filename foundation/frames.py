"""Query results as DataFrames."""

import pandas as pd
from django.db.models import Expression, QuerySet


def frame(rows: QuerySet, *fields: str, **renamed: str | Expression) -> pd.DataFrame:
    """A column for each field, and for each lookup or expression under the name given to it."""
    return pd.DataFrame(list(rows.values_list(*fields, *renamed.values())), columns=[*fields, *renamed])
