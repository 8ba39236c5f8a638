"""The one table reader: a file and a layout in, a checked DataFrame out.

Text comes back as str with "" for blank, numbers as float64 with NaN, dates as datetime64 with NaT, and whole numbers
as int64, or as nullable Int64 where the column may be blank. The index is the row number that a spreadsheet shows.
Rows that are not data, and marks that are read as empty cells, are told of through `foundation.tables.notes`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foundation.errors import InputError
from foundation.tables.header import Header, find_header
from foundation.tables.layout import Column, Layout, Source, plain
from foundation.tables.not_data import is_missing_code, missing_in
from foundation.tables.notes import note, quoted
from foundation.tables.origin import Origin, file_of
from foundation.tables.rows import Coded, Rows
from foundation.tables.values import BadCell, reader, tidy


def read_table(
    source: Source,
    layout: Layout,
    matches: Mapping[str, str] | None = None,
    progress: Callable[[float], None] | None = None,
) -> pd.DataFrame:
    """Read a CSV, gzipped CSV, XLSX, XLS or ODS file. `matches` maps our column names to the file's headings."""
    header = find_header(source, layout, matches)
    columns, positions = locate(header, layout, matches)
    rows, coded = gather(header, sorted({0, *positions.values()}), progress)
    placed = {positions[column.name]: column for column in columns if column.name in positions}
    keep = Rows(header, rows, coded, placed).with_data()
    if not keep.any():
        raise InputError("has no rows of data under its headings", file=source.name)
    index, values = pd.Index(rows[keep], name=Origin(source.name, header.grid.separator)), {}
    absent = Coded(np.zeros(len(rows), dtype=np.int32), [""])
    for column in columns:
        position = positions.get(column.name)
        cells, heading = (absent, "") if position is None else (coded.pop(position), header.names[position])
        values[column.name] = convert(replace(cells, codes=cells.codes[keep]), column, header, heading, index)
    return pd.DataFrame(values, index=index, copy=False)


def headings(source: Source, layout: Layout | None = None, matches: Mapping[str, str] | None = None) -> list[str]:
    """The file's column headings. A layout and its matches help to tell them from a title."""
    return list(filter(None, find_header(source, layout or Layout("", ()), matches).names))


def refuse(frame: pd.DataFrame, mask: ArrayLike, column: str, cause: str) -> None:
    """Raise InputError at the first row where `mask` is true."""
    rows = frame.index[pd.array(mask, dtype="boolean").to_numpy(dtype=bool, na_value=False)]
    if len(rows):
        raise InputError(cause, file=file_of(frame), row=int(rows[0]), column=column)


def leave_out(frame: pd.DataFrame, mask: pd.Series, column: str, what: str) -> pd.DataFrame:
    """The frame without the rows where `mask` is true, which `column` shows to be `what` and not data."""
    if not mask.any():
        return frame
    if mask.all():
        refuse(frame, mask, column, f"is {what}, and so is every other row")
    note(file_of(frame), f"left out as {what} ({quoted(frame[column][mask])})", frame.index[mask].tolist())
    return frame[~mask].copy()


def locate(header: Header, layout: Layout, matches: Mapping[str, str] | None) -> tuple[list[Column], dict[str, int]]:
    """The columns to read, and where in the file each is."""
    found = layout.match(header.names, matches)
    columns = list(layout.columns)
    for column in columns:
        heading, cause = found.get(column.name), ""
        if not heading and column.required:
            cause = f"is missing. The file has {', '.join(filter(None, header.names))[:500]}"
        elif heading and f"{heading} (2)" in header.names and column.name not in (matches or {}):
            cause = "is there twice. Remove or rename one"
        elif heading and list(found.values()).count(heading) > 1:
            cause = f"is read from “{heading}”, and so is another column. Choose a different heading for each"
        if cause:
            raise InputError(cause, file=header.grid.file, row=header.row + 1, column=column.name)
    if layout.keep_others:
        taken = {"", *found.values(), *(column.name for column in columns)}
        others = [name for name in dict.fromkeys(header.names) if name not in taken]
        columns += [Column(name, required=False) for name in others]
        found |= {name: name for name in others}
    return columns, {name: header.names.index(heading) for name, heading in found.items() if heading}


def gather(
    header: Header, positions: list[int], progress: Callable[[float], None] | None
) -> tuple[np.ndarray, dict[int, Coded]]:
    """The row numbers and the wanted columns. Each chunk is coded at once, so the file's cells are never all held."""
    rows = []
    codes: dict[int, list[np.ndarray]] = {position: [] for position in positions}
    seen: dict[int, dict[str, int]] = {position: {} for position in positions}
    for chunk in header.grid.chunks(header.row):
        rows.append(chunk.index.to_numpy())
        for position, known in seen.items():
            local, distinct = pd.factorize(chunk[position].to_numpy())
            overall = np.array([known.setdefault(cell, len(known)) for cell in distinct], dtype=np.int32)
            codes[position].append(overall[local])
        if progress and len(chunk):
            progress(chunk.index[-1] / header.grid.lines)
    return np.concatenate(rows), {
        position: Coded(np.concatenate(codes.pop(position)), list(map(tidy, seen.pop(position))))
        for position in positions
    }


def convert(cells: Coded, column: Column, header: Header, heading: str, index: pd.Index) -> pd.Series:
    codes, used = pd.factorize(cells.codes)
    texts = [cells.texts[code] for code in used.tolist()]
    missing = missing_in(column, texts)
    read = reader(column, texts, missing, header.grid.separator)
    values: list = []
    try:
        values += map(read, texts)
    except BadCell as error:
        cell, row = texts[len(values)], index[np.argmax(codes == len(values))]
        cause = f"“{cell[:60]}” {error}" if cell else str(error)
        raise InputError(cause, file=header.grid.file, row=int(row), column=heading) from None
    if missing:
        text = f"{quoted(sorted(missing))} under “{heading}” is read as an empty cell"
        note(header.grid.file, text, index[cells.among(missing)].tolist())
    if (column.identifies or column.label) and "NA" in values:
        text = f"“NA” under “{heading}” is read as a name, and not as a missing value"
        note(header.grid.file, text, index[cells.among(["NA"])].tolist())
    if column.people and "999" in texts and is_missing_code("999", 999, (n for n in values if n and n != 999)):
        text = f"999 under “{heading}” is read as a count. If it is a code for a missing value, empty the cell"
        note(header.grid.file, text, index[cells.among(["999"])].tolist())
    if column.label:
        values = commonest_spellings(values, np.bincount(codes))
    return pd.Series(pd.Series(values, dtype=column.dtype).array.take(codes), index=index, dtype=column.dtype)


def commonest_spellings(labels: list[str], counts: np.ndarray) -> list[str]:
    # Brackets count, since RSP(S) and RSPS are different parties. So do breaks in numbers: 1-1 is not 11.
    keys = [(plain(label), "(" in label, *re.findall(r"\d+", label)) for label in labels]
    spelling = {keys[code]: labels[code] for code in np.argsort(-counts, kind="stable")[::-1]}
    return [spelling[key] for key in keys]
