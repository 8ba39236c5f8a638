from django import forms

from elections.stats.series import read_date
from foundation.tables.values import BadCell


class ElectionDateField(forms.CharField):
    """A year, a month or a day, cleaned to the text by which a series is dated."""

    def to_python(self, value: object) -> str:
        typed = super().to_python(value) or ""
        try:
            return read_date(typed) if typed else ""
        except BadCell as error:
            raise forms.ValidationError(
                "“%(typed)s” %(cause)s.", params={"typed": typed[:60], "cause": error}
            ) from None
