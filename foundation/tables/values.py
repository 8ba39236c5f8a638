"""Numbers, dates and text as people type them. Each function reads a column's distinct cells."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date

from foundation.tables.layout import Column, plain


class BadCell(Exception):
    def __init__(self, cell: str, cause: str) -> None:
        self.cell, self.cause = cell, cause


def tidy(cell: str) -> str:
    """A cell without its padding, or the apostrophe that keeps a spreadsheet from running it as a formula."""
    cell = cell.strip()
    if cell.startswith(("'=", "'+", "'-", "'@")):
        return cell[1:]
    return western_digits(cell) if not cell.isascii() and cell.isdecimal() else cell


def western_digits(cell: str) -> str:
    return cell if cell.isascii() else "".join(str(unicodedata.decimal(letter, letter)) for letter in cell)


def reader(column: Column, cells: list[str], separator: str) -> Callable[[str], object]:
    """The function that reads one of this column's cells, given all of them."""
    if column.kind == "date":
        return read_date
    if column.kind != "text":
        return lambda cell: read_number(cell, column)
    choices = {plain(choice): choice for choice in column.choices}

    def read_choice(cell: str) -> str:
        if plain(cell) not in choices:
            raise BadCell(cell, f"is not one of {', '.join(filter(None, column.choices))}")
        return choices[plain(cell)]

    return read_choice if choices else str


def read_number(cell: str, column: Column) -> float:
    text = western_digits(cell)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?", text):
        text = text.replace(",", "")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text):
        raise BadCell(cell, "is not a number")
    value = float(text)
    if column.kind == "integer" and not (value.is_integer() and abs(value) < 2**53):
        raise BadCell(cell, "is not a whole number")
    if column.minimum is not None and value < column.minimum:
        raise BadCell(cell, f"is less than {column.minimum:g}")
    if column.maximum is not None and value > column.maximum:
        raise BadCell(cell, f"is more than {column.maximum:g}")
    return value


def read_date(cell: str) -> date:
    try:
        return date.fromisoformat(western_digits(cell)[:10])
    except ValueError:
        raise BadCell(cell, "is not a date such as 2024-04-19") from None
