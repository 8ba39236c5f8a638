"""The one table reader: a file and a layout in, a checked DataFrame out.

Text comes back as str with "" for blank, numbers as float64 with NaN, dates as datetime64 with NaT, and whole numbers
as int64, or as nullable Int64 where the column may be blank. The index is the row number that a spreadsheet shows.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foundation.errors import InputError
from foundation.tables.cells import Grid, grids
from foundation.tables.layout import Column, Layout, Source
from foundation.tables.values import BadCell, reader, tidy


def read_table(source: Source, layout: Layout, matches: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Read a CSV, gzipped CSV, XLSX, XLS or ODS file. `matches` maps our column names to the file's headings."""
    grid, header, names = find_header(source, layout, matches)
    found = layout.match(names, matches)
    for column in layout.columns:
        if column.required and column.name not in found:
            cause = f"is missing. The file has {', '.join(filter(None, names))}"
            raise InputError(cause, file=source.name, row=header + 1, column=column.name)
    columns = list(layout.columns)
    if layout.keep_others:
        taken = {"", *found.values(), *(column.name for column in columns)}
        columns += [Column(name, required=False) for name in names if name not in taken]
        found |= {name: name for name in names if name not in taken}
    body = grid.cells.iloc[header + 1 :]
    body = body.set_axis(body.index + 1)
    body = body[(body != "").any(axis=1)]
    frame = pd.DataFrame(index=body.index)
    for column in columns:
        heading = found.get(column.name, "")
        cells = body[names.index(heading)] if heading else pd.Series("", index=body.index, dtype=object)
        frame[column.name] = convert(cells, column, source.name, heading, grid.separator)
    if frame.empty:
        raise InputError("has no rows under its headings", file=source.name)
    frame.attrs["file"] = source.name
    return frame


def headings(source: Source, layout: Layout | None = None) -> list[str]:
    """The file's column headings. A layout helps to tell them from a title."""
    return list(filter(None, find_header(source, layout or Layout("", ()), None)[2]))


def refuse(frame: pd.DataFrame, mask: ArrayLike, column: str, cause: str) -> None:
    """Raise InputError at the first row where `mask` is true."""
    rows = frame.index[pd.array(mask, dtype="boolean").to_numpy(dtype=bool, na_value=False)]
    if len(rows):
        raise InputError(cause, file=frame.attrs.get("file", ""), row=int(rows[0]), column=column)


def find_header(source: Source, layout: Layout, matches: Mapping[str, str] | None) -> tuple[Grid, int, list[str]]:
    rows = [
        (grid, number, [" ".join(cell.split()) for cell in row])
        for grid in grids(source)
        for number, row in enumerate(grid.top)
        if any(cell.strip() for cell in row)
    ]
    if not rows:
        raise InputError("is empty", file=source.name)
    return max(rows, key=lambda row: (len(layout.match(row[2], matches)), min(2, sum(map(bool, row[2])))))


def convert(cells: pd.Series, column: Column, file: str, heading: str, separator: str) -> pd.Series:
    codes, distinct = pd.factorize(cells.to_numpy())
    texts = [tidy(cell) for cell in distinct]
    try:
        if not column.may_be_blank and "" in texts:
            raise BadCell("", "is empty")
        read = reader(column, texts, separator)
        blank = "" if column.kind == "text" else None
        values = [read(text) if text else blank for text in texts]
    except BadCell as error:
        row = cells.index[np.argmax(codes == texts.index(error.cell))]
        cause = f"“{error.cell[:60]}” {error.cause}" if error.cell else error.cause
        raise InputError(cause, file=file, row=int(row), column=heading) from None
    whole = "Int64" if column.may_be_blank else "int64"
    dtype = {"text": str, "integer": whole, "number": "float64", "date": "datetime64[s]"}[column.kind]
    return pd.Series(values, dtype=dtype).take(codes).set_axis(cells.index)
