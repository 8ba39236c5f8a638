"""XPath's conversions between text, numbers and truth values. The phone's expressions.js does the same."""

import math
import re
from datetime import date
from decimal import Decimal

Value = str | float | bool

LONGEST_TEXT = 10_000
_NUMBER = re.compile(r"[ \t\r\n]*-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)[ \t\r\n]*")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WORD = re.compile(r"[^ \t\r\n]+")
_EPOCH = date(1970, 1, 1).toordinal()


def days(text: str) -> float:
    """Days since 1970 of a date written 2024-05-31, or NaN."""
    try:
        return float(date.fromisoformat(text).toordinal() - _EPOCH) if _DATE.fullmatch(text) else math.nan
    except ValueError:
        return math.nan


def as_number(value: Value) -> float:
    if isinstance(value, str):
        return float(value) if _NUMBER.fullmatch(value) else days(value)
    return float(value)


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return format(Decimal(repr(value)).normalize(), "f") if value else "0"


def as_truth(value: Value) -> bool:
    return bool(value) and value == value  # NaN is false


def as_date(value: Value) -> str:
    """A date, or a count of days since 1970, written 2024-05-31; "" if it is neither."""
    ordinal = as_number(value) + _EPOCH
    return date.fromordinal(int(ordinal)).isoformat() if 1 <= ordinal <= date.max.toordinal() else ""


def words(value: Value) -> list[str]:
    return _WORD.findall(as_text(value))


def equal(left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    if isinstance(left, bool) or isinstance(right, bool):
        return as_truth(left) == as_truth(right)
    return as_number(left) == as_number(right)
