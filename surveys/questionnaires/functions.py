"""The operators and functions that a questionnaire may use, as ODK defines them."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import re2

from surveys.questionnaires.values import LONGEST_TEXT, Value, as_date, as_number, as_text, as_truth, equal, words

MANY = 500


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
    return left / right if right else left * math.inf


def _whole(rounding: Callable[[float], int]) -> Callable[..., Value]:
    return _numeric(lambda number: float(rounding(number)) if math.isfinite(number) else number)


def _round(number: float, places: float = 0) -> float:
    scale = float(10 ** int(abs(places))) if abs(places) <= 15 else math.nan
    if places < 0:
        return math.floor(number / scale + 0.5) * scale
    return math.floor(number * scale + 0.5) / scale


def _extreme(pick: Callable[..., float]) -> Callable[..., Value]:
    return _numeric(lambda *numbers: math.nan if any(map(math.isnan, numbers)) else pick(numbers))


def _position(value: Value) -> int:
    number = as_number(value)
    return 0 if math.isnan(number) else int(max(-LONGEST_TEXT, min(number, LONGEST_TEXT)))


def _selected_at(answer: Value, position: Value) -> Value:
    chosen, index = words(answer), as_number(position)
    return chosen[int(index)] if 0 <= index < len(chosen) else ""


def _format_date(value: Value, layout: Value) -> Value:
    if not (day := as_date(value)):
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
    "selected": Function(2, 2, lambda answer, choice: as_text(choice).strip(" ") in [answer, *words(answer)]),
    "selected-at": Function(2, 2, _selected_at),
    "count-selected": Function(1, 1, lambda answer: len(words(answer))),
    "true": Function(0, 0, lambda: True),
    "false": Function(0, 0, lambda: False),
    "not": Function(1, 1, lambda value: not as_truth(value)),
    "boolean": Function(1, 1, as_truth),
    "boolean-from-string": Function(1, 1, lambda value: as_text(value) in ("true", "1")),
    "if": Function(3, 3, lambda condition, then, otherwise: then if as_truth(condition) else otherwise),
    "coalesce": Function(2, 2, lambda first, second: second if first == "" else first),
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
    "string-length": Function(1, 1, lambda value: len(as_text(value))),
    "normalize-space": Function(1, 1, lambda value: " ".join(words(value))),
    "concat": Function(1, MANY, lambda *values: "".join(map(as_text, values))[:LONGEST_TEXT]),
    "substr": Function(2, 3, lambda text, start, end=LONGEST_TEXT: as_text(text)[_position(start) : _position(end)]),
    "contains": Function(2, 2, lambda text, part: as_text(part) in as_text(text)),
    "starts-with": Function(2, 2, lambda text, part: as_text(text).startswith(as_text(part))),
    "ends-with": Function(2, 2, lambda text, part: as_text(text).endswith(as_text(part))),
    "regex": Function(
        2, 2, lambda text, regex: bool(pattern(regex).fullmatch(as_text(text).encode(errors="replace").decode()))
    ),
    "date": Function(1, 1, as_date),
    "decimal-date-time": Function(1, 1, as_number),
    "format-date": Function(2, 2, _format_date),
}

# These read the interview rather than their arguments, so the evaluator supplies them. Values: count of arguments.
CONTEXTUAL = {"today": 0, "random": 0, "once": 1}
