"""Dates that are typed."""

from datetime import date

from django.core.exceptions import ValidationError
from django.forms import DateInput


def plausible_year(day: date) -> None:
    """A browser's date box turns a year typed as “26” into 0026."""
    if not 1950 < day.year < 2200:
        raise ValidationError("Check the year.")


def date_input(label: str = "") -> DateInput:
    """The browser's own date box. `label` is for one that has no visible label."""
    return DateInput({"type": "date"} | ({"aria-label": label} if label else {}), "%Y-%m-%d")
