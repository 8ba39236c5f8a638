"""A file's cells as text, whichever format it was saved in."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

import pandas as pd

from foundation.errors import InputError
from foundation.tables import workbooks
from foundation.tables.layout import Source
from foundation.tables.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS

TOP_ROWS = 50
CHUNK_CELLS = 500_000
SEPARATORS = ",;\t|"
OPEN_QUOTE = "has a quotation mark that is never closed"
TOO_WIDE = "has more cells than there are headings. Put quotation marks round a value that holds a separator"


class Grid:
    """A CSV file, or one sheet of a workbook. `top` holds the first rows, among which the headings are sought."""

    def __init__(self, file: str, data: bytes, sheet: str = "") -> None:
        self.file, self.sheet = file, sheet
        self.data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")
        if b"\r" in self.data:
            self.data = self.data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        try:
            start = self.data.decode()[: 2**20]
        except UnicodeDecodeError as error:
            cause = "is not UTF-8 text. Save the file as “CSV UTF-8” or as an Excel workbook"
            raise InputError(cause, file=file, row=self.line_at(error.start)) from error
        tops = {separator: top_rows(start, separator) for separator in ("," if sheet else SEPARATORS)}
        self.separator = max(tops, key=lambda separator: regularity(tops[separator]))
        self.top = tops[self.separator]
        self.width = max(map(len, self.top), default=0)
        self.lines = self.line_at(len(self.data))

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def check(self) -> None:
        for count, limit, unit in [
            (self.lines, MAX_ROWS, "rows"),
            (self.width, MAX_COLUMNS, "columns"),
            (self.lines * self.width, MAX_CELLS, "cells"),
        ]:
            if count > limit:
                raise InputError(f"has more than the limit of {limit:,} {unit}", file=self.file)
        if (end := self.end_of_sound_quoting()) < len(self.data):
            raise InputError(OPEN_QUOTE, file=self.file, row=self.line_at(end))

    def end_of_sound_quoting(self) -> int:
        """The offset of the first stray quotation mark, which would swallow every row up to the next one.

        What is sound is plain text, a mark inside a cell, a quoted part of one line, and quoted lines that end where
        their cell ends. Nothing follows the repeat, so it never backtracks, and its bound limits the memory it takes.
        A possessive repeat would do both, but Debian 12's Python 3.11.2 matches those wrongly.
        """
        edge = re.escape(self.separator.encode()) + rb"\n"
        sound = re.compile(rb'(?:[^"]+|(?<=[^%b "])"|"[^"\n]*"|"[^"]*"(?![^%b"])){1,1000}' % (edge, edge))
        end = 0
        while found := sound.match(self.data, end):
            end = found.end()
        return end

    def chunks(self, header: int) -> Iterator[pd.DataFrame]:
        """The rows under row `header` (counted from 0), some at a time, indexed as a spreadsheet numbers them."""
        try:
            for chunk in pd.read_csv(
                io.BytesIO(self.data),
                sep=self.separator,
                names=range(self.width + 1),
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=CHUNK_CELLS // self.width,
            ):
                chunk.index += 1
                chunk = chunk.loc[header + 2 :]
                spilt = (chunk.iloc[:, len(self.top[header]) :].to_numpy() != "").any(axis=1)
                if spilt.any():
                    raise InputError(TOO_WIDE, file=self.file, row=int(chunk.index[spilt][0]))
                yield chunk
        except pd.errors.ParserError as error:
            found = re.search(r"fields in line (\d+)", str(error))
            row = int(found[1]) if found else None
            raise InputError(TOO_WIDE if found else OPEN_QUOTE, file=self.file, row=row) from error


_opened: WeakKeyDictionary[Source, list[Grid]] = WeakKeyDictionary()


def grids(source: Source) -> list[Grid]:
    """The file's sheets. They are unpacked once, and forgotten with the source."""
    if source not in _opened:
        data = unpacked(source)
        if data.startswith(workbooks.SIGNATURES):
            found = [Grid(source.name, text, title) for title, text in workbooks.sheets(source.name, data).items()]
        else:
            found = [Grid(source.name, data)]
        _opened[source] = found
    return _opened[source]


def unpacked(source: Source) -> bytes:
    data = source.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError("is a damaged .gz file", file=source.name) from error
    if len(data) > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES // 2**20} MB, unpacked", file=source.name)
    return data


def top_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows += islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), TOP_ROWS)
    except csv.Error:  # A cell too long to be a heading. The rows above it remain.
        return rows
    return rows


def regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share the commonest width, and that width: highest for the separator that the file uses."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
