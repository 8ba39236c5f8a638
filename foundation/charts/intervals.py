"""Estimates with their ranges, one to a line."""

from collections.abc import Sequence
from dataclasses import dataclass

from foundation.charts.axes import NUMBER, Scale, bottom_axis, upright_mark
from foundation.charts.colours import PALETTE
from foundation.charts.svg import LETTER_WIDTH, WIDTH, Chart, element, line, picture, shorten, text

ROW = 26


@dataclass(frozen=True)
class Interval:
    label: str
    estimate: float
    low: float
    high: float
    colour: str = PALETTE[0]
    actual: float | None = None


def intervals(
    title: str,
    estimates: Sequence[Interval],
    *,
    number: str = NUMBER,
    axis: str = "",
    mark: tuple[float, str] | None = None,
) -> Chart:
    """A dot and a band for each estimate, a tick at any `actual` value, and a labelled line at `mark`."""
    top = 22 if mark else 4
    bottom = top + ROW * len(estimates)
    left = min(170, 20 + 1.15 * LETTER_WIDTH * max((len(each.label) for each in estimates), default=0))
    actuals = [each.actual for each in estimates if each.actual is not None]
    ends = [end for each in estimates for end in (each.low, each.high)]
    scale = Scale.covering([*ends, *actuals, *([mark[0]] if mark else [])], left, WIDTH - 56)
    parts = bottom_axis(scale, top, bottom, number, axis)
    for place, each in enumerate(estimates):
        y = top + ROW * (place + 0.5)
        estimate, low, high = map(number.format, (each.estimate, each.low, each.high))
        tip = f"{each.label}: {estimate} ({low} to {high})"
        parts += [
            text(left - 12, y + 4, shorten(each.label, left - 12), "end", tip=each.label),
            line(scale(each.low), y, scale(each.high), y, each.colour, stroke_width=11, opacity=0.35, tip=tip),
            element("circle", cx=scale(each.estimate), cy=y, r=5.5, fill=each.colour, tip=tip),
            text(WIDTH - 2, y + 4, estimate, "end", font_weight=600),
        ]
        if each.actual is not None:
            x, tip = scale(each.actual), f"Result: {number.format(each.actual)}"
            parts.append(line(x, y - 10, x, y + 10, "currentColor", stroke_width=2.5, tip=tip))
    if mark:
        parts += upright_mark(scale(mark[0]), top, bottom, mark[1])
    columns = ["", "Estimate", "Low", "High", *(["Result"] if actuals else [])]
    rows = [[each.label, each.estimate, each.low, each.high, each.actual][: len(columns)] for each in estimates]
    return Chart(title, picture(title, bottom + (40 if axis else 22), parts), columns, rows)
