"""Horizontal bars, alone or in groups."""

import math
from collections.abc import Mapping, Sequence

from foundation.charts.axes import NUMBER, Scale
from foundation.charts.colours import series_colour
from foundation.charts.svg import LETTER_WIDTH, WIDTH, Chart, element, legend, picture, shorten, text


def bars(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    *,
    number: str = NUMBER,
    colours: Mapping[str, str] | None = None,
) -> Chart:
    """A bar for each label in each series. `colours` is keyed by series or by label, and None draws no bar."""
    colours = colours or {}
    key = {name: colours.get(name, series_colour(place)) for place, name in enumerate(series)}
    parts, y = legend(key if len(series) > 1 else {}, 0)
    left = min(170, 16 + 1.15 * LETTER_WIDTH * max(map(len, labels), default=0))
    values = [value for column in series.values() for value in column if value is not None]
    scale = Scale.covering([0, *values], left, WIDTH - 60)
    thickness = 20 if len(series) == 1 else 15
    for place, label in enumerate(labels):
        y += 8
        parts.append(text(left - 8, y + thickness * len(series) / 2 + 4, shorten(label, left - 8), "end", tip=label))
        for name, column in series.items():
            value = column[place]
            if value is not None and math.isfinite(value):
                start, end = sorted([scale(0), scale(value)])
                colour = colours.get(label, key[name]) if len(series) == 1 else key[name]
                parts.append(element("rect", x=start, y=y, width=end - start, height=thickness - 2, rx=2, fill=colour))
                parts.append(text(end + 5, y + thickness / 2 + 3.5, number.format(value)))
            y += thickness
    rows = [[label, *(column[place] for column in series.values())] for place, label in enumerate(labels)]
    return Chart(title, picture(title, y + 6, parts), ["", *series], rows)
