"""A file's cells as text, whichever format it was saved in."""

import csv
import datetime
import gzip
import io
import re
import zlib
from collections import Counter
from functools import cached_property
from itertools import islice

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from foundation.errors import InputError
from foundation.tables.layout import Source

MAX_BYTES = 256 * 2**20
TOP_ROWS = 50
SEPARATORS = ",;\t|"


class Delimited:
    """Text with commas, semicolons, tabs or bars between its cells."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        try:
            start = data.decode("utf-8-sig")[: 2**18]
        except UnicodeDecodeError as error:
            cause = "is not UTF-8 text. Save it as “CSV UTF-8” or as an Excel workbook"
            raise InputError(cause, file=name, row=data.count(b"\n", 0, error.start) + 1) from error
        try:
            tops = {
                separator: list(islice(csv.reader(io.StringIO(start, newline=""), delimiter=separator), TOP_ROWS))
                for separator in SEPARATORS
            }
        except csv.Error as error:
            raise InputError("has a quotation mark that is never closed, or a very long cell", file=name) from error
        self.separator = max(SEPARATORS, key=lambda separator: regularity(tops[separator]))
        self.top = tops[self.separator]

    @cached_property
    def cells(self) -> pd.DataFrame:
        width = max(map(len, self.top), default=0) + 1
        try:
            return pd.read_csv(
                io.BytesIO(self.data),
                sep=self.separator,
                names=range(width),
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                encoding="utf-8-sig",
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"fields in line (\d+)", str(error)):
                raise InputError("has more cells than there are headings", file=self.name, row=int(found[1])) from error
            found = re.search(r"starting at row (\d+)", str(error))
            row = int(found[1]) + 1 if found else None
            raise InputError("has a quotation mark that is never closed", file=self.name, row=row) from error


class Sheet:
    """One sheet of a workbook."""

    separator = ""

    def __init__(self, rows: list[list]) -> None:
        self.rows = rows
        self.top = [list(map(as_text, row)) for row in rows[:TOP_ROWS]]

    @cached_property
    def cells(self) -> pd.DataFrame:
        return pd.DataFrame([list(map(as_text, row)) for row in self.rows], dtype=object)


Grid = Delimited | Sheet


def grids(source: Source) -> list[Grid]:
    data = source.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError("is a damaged .gz file", file=source.name) from error
    if len(data) > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES // 2**20} MB", file=source.name)
    if not data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [Delimited(source.name, data)]
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [Sheet(book.get_sheet_by_name(name).to_python(skip_empty_area=False)) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError("is not a workbook that can be read", file=source.name) from error


def regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share the commonest width, and that width: highest for the separator that the file uses."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(cell)
