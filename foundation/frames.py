"""Query results as DataFrames."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import pandas as pd
from django.db.models import Expression, QuerySet

AT_ONCE = 5_000


def frame(rows: QuerySet, *fields: str, **renamed: str | Expression) -> pd.DataFrame:
    """A column for each field, and for each lookup or expression under the name given to it."""
    return pd.DataFrame(list(rows.values_list(*fields, *renamed.values())), columns=[*fields, *renamed])


def spread(objects: Iterable[dict[str, Any]], keys: Iterable[str], index: pd.Index) -> pd.DataFrame:
    """A column for each of the keys that occurs. Objects are taken a few at a time, and equal texts share memory."""
    waiting, columns, parts = iter(objects), sorted(keys), []
    while some := list(islice(waiting, AT_ONCE)):
        part = pd.DataFrame(some, columns=columns).dropna(axis=1, how="all")
        for name in part.select_dtypes(exclude="number"):
            codes, values = part[name].factorize()
            part[name] = values.array.take(codes, allow_fill=True)
        parts.append(part)
    return pd.concat(parts or [pd.DataFrame()]).set_axis(index)
