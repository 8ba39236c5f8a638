"""Checking a date that was typed."""

from datetime import date

from django.core.exceptions import ValidationError


def plausible_year(day: date) -> None:
    """A browser's date box turns a year typed as “26” into 0026."""
    if not 1950 < day.year < 2200:
        raise ValidationError("Check the year.")
