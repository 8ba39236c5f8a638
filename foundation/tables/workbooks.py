"""A workbook's visible sheets as CSV, converted in a process of its own.

calamine sets aside memory for the whole rectangle between a sheet's corner cells and aborts if it cannot, so a 2 kB
file could otherwise take the server down (github.com/tafia/calamine/issues/693).
"""

import csv
import io
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from foundation.errors import InputError
from foundation.tables.limits import MAX_BYTES, MAX_CELLS, WORKBOOK_MEMORY, WORKBOOK_SECONDS

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets(name: str, data: bytes) -> dict[str, bytes]:
    try:
        child = subprocess.run(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            input=data,
            capture_output=True,
            timeout=WORKBOOK_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        cause = (
            "cannot be read as a workbook: it is damaged, has a password, or is over the limit of "
            f"{MAX_CELLS:,} cells (a stray cell far from the table counts). Save the sheet as “CSV UTF-8”"
        )
        raise InputError(cause, file=name) from error
    return {title: text.encode() for title, text in json.loads(child.stdout).items()}


def convert(data: bytes) -> dict[str, str]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    texts, cells, size = {}, 0, 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.end is None:
            continue
        cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if cells > MAX_CELLS:
            sys.exit("too many cells")
        text = io.StringIO()
        writer = csv.writer(text)
        for row in sheet.iter_rows(preserve_errors=True):
            size += writer.writerow([cell if type(cell) is str else as_text(cell) for cell in row])
            if size > MAX_BYTES:
                sys.exit("too much text")
        texts[about.name] = text.getvalue()
    return texts


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (WORKBOOK_MEMORY, WORKBOOK_MEMORY))
    json.dump(convert(sys.stdin.buffer.read()), sys.stdout)
