"""The operators and functions that a questionnaire may use, as JavaRosa, the engine of ODK Collect, has them."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

import re2

from surveys.questionnaires.values import (
    LONGEST_TEXT,
    SPACES,
    Value,
    as_days,
    as_number,
    as_text,
    as_truth,
    day_at,
    equal,
    words,
)

MANY = 500
MOST_PLACES = 30


class Function(NamedTuple):
    fewest: int
    most: int
    apply: Callable[..., Value]


@lru_cache(maxsize=256)
def pattern(text: str) -> "re2._Regexp":
    """RE2 matches in linear time, so no pattern and answer can hold up the server."""
    options = re2.Options()
    options.log_errors = False
    options.max_mem = 1 << 20
    return re2.compile(text, options)


def _numeric(operation: Callable[..., float]) -> Callable[..., Value]:
    def apply(*values: Value) -> Value:
        try:
            return operation(*map(as_number, values))
        except (ValueError, OverflowError):
            return math.nan

    return apply


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _whole(rounding: Callable[[float], int]) -> Callable[..., Value]:
    return _numeric(lambda number: math.copysign(rounding(number), number) if math.isfinite(number) else number)


def _round(number: float, places: float = 0) -> float:
    """Rounds the decimal digits, so that 1.005 becomes 1.01. A half goes towards plus infinity."""
    if not math.isfinite(number):
        return number
    if abs(_position(places)) > MOST_PLACES:
        return math.nan
    context = Context(prec=400, rounding=ROUND_HALF_DOWN if number < 0 else ROUND_HALF_UP)
    return float(Decimal(repr(number)).quantize(Decimal(1).scaleb(-_position(places)), context=context)) + 0.0


def _extreme(pick: Callable[..., float]) -> Callable[..., Value]:
    return _numeric(lambda *numbers: pick((each + 0.0 for each in numbers if not math.isnan(each)), default=math.nan))


def _position(value: Value) -> int:
    number = as_number(value)
    return 0 if math.isnan(number) else int(max(-2 * LONGEST_TEXT, min(number, 2 * LONGEST_TEXT)))


def _selected_at(answer: Value, position: Value) -> Value:
    chosen, index = words(answer), _position(position)
    return chosen[index] if 0 <= index < len(chosen) else ""


def _utf16(value: Value) -> bytes:
    """Java measures text in UTF-16, where an emoji takes two places."""
    return as_text(value).encode("utf-16-le", "surrogatepass")


def _substring(text: Value, start: Value, end: Value = math.inf) -> Value:
    return _utf16(text)[2 * _position(start) : 2 * _position(end)].decode("utf-16-le", "ignore")


def _date(value: Value) -> Value:
    if isinstance(value, str):
        return day_at(as_days(value))
    return value if math.isnan(value) else day_at(math.modf(value)[1])


def _format_date(value: Value, layout: Value) -> Value:
    if not (day := day_at(as_days(value))):
        return ""
    parts = {"Y": day[:4], "y": day[2:4], "m": day[5:7], "n": day[5:7].lstrip("0"), "d": day[8:]}
    parts["e"] = day[8:].lstrip("0")
    return re.sub("%([Yymnde])", lambda found: parts[found[1]], as_text(layout))[:LONGEST_TEXT]


OPERATORS: dict[str, Callable[..., Value]] = {
    "=": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": lambda left, right: as_number(left) < as_number(right),
    "<=": lambda left, right: as_number(left) <= as_number(right),
    ">": lambda left, right: as_number(left) > as_number(right),
    ">=": lambda left, right: as_number(left) >= as_number(right),
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "div": _numeric(_divide),
    "mod": _numeric(math.fmod),
    "negative": _numeric(operator.neg),
}

FUNCTIONS: dict[str, Function] = {
    "selected": Function(2, 2, lambda answer, choice: f" {as_text(choice).strip(SPACES)} " in f" {as_text(answer)} "),
    "selected-at": Function(2, 2, _selected_at),
    "count-selected": Function(1, 1, lambda answer: len(words(answer))),
    "true": Function(0, 0, lambda: True),
    "false": Function(0, 0, lambda: False),
    "not": Function(1, 1, lambda value: not as_truth(value)),
    "boolean": Function(1, 1, as_truth),
    "boolean-from-string": Function(1, 1, lambda value: as_text(value).lower() in ("true", "1")),
    "if": Function(3, 3, lambda condition, then, otherwise: then if as_truth(condition) else otherwise),
    "coalesce": Function(2, 2, lambda first, second: second if first == "" or first != first else first),
    "number": Function(1, 1, as_number),
    "int": Function(1, 1, _whole(math.trunc)),
    "floor": Function(1, 1, _whole(math.floor)),
    "ceiling": Function(1, 1, _whole(math.ceil)),
    "round": Function(1, 2, _numeric(_round)),
    "abs": Function(1, 1, _numeric(abs)),
    "sqrt": Function(1, 1, _numeric(math.sqrt)),
    "min": Function(1, MANY, _extreme(min)),
    "max": Function(1, MANY, _extreme(max)),
    "string": Function(1, 1, as_text),
    "string-length": Function(1, 1, lambda value: len(_utf16(value)) // 2),
    "normalize-space": Function(1, 1, lambda value: " ".join(re.findall(f"[^{SPACES}]+", as_text(value)))),
    "concat": Function(1, MANY, lambda *values: "".join(map(as_text, values))[:LONGEST_TEXT]),
    "substr": Function(2, 3, _substring),
    "contains": Function(2, 2, lambda text, part: as_text(part) in as_text(text)),
    "starts-with": Function(2, 2, lambda text, part: as_text(text).startswith(as_text(part))),
    "ends-with": Function(2, 2, lambda text, part: as_text(text).endswith(as_text(part))),
    "regex": Function(
        2, 2, lambda text, regex: bool(pattern(regex).fullmatch(as_text(text).encode(errors="replace").decode()))
    ),
    "date": Function(1, 1, _date),
    "decimal-date-time": Function(1, 1, lambda value: "" if value == "" else as_days(value)),
    "format-date": Function(2, 2, _format_date),
}

# These read the interview rather than their arguments, so the evaluator supplies them. Values: count of arguments.
CONTEXTUAL = {"today": 0, "random": 0, "once": 1}
