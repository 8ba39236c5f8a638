"""An XLSForm read by pyxform, with each question's row kept and each unsupported type named."""

import csv
import difflib
import io
import re
from itertools import islice
from typing import Any

import pandas as pd
from pyxform import aliases
from pyxform.errors import PyXFormError
from pyxform.xls2json import RE_BEGIN_CONTROL, RE_END_CONTROL, RE_SELECT, workbook_to_json
from pyxform.xls2json_backends import DefinitionData, md_to_dict

from foundation.errors import InputError
from foundation.tables import workbooks
from foundation.tables.layout import Source, plain
from foundation.tables.writing import xlsx_bytes
from surveys.questionnaires.findings import Findings
from surveys.questionnaires.shown_cells import Shown, shown_cells
from surveys.questionnaires.values import as_number

ROW = "postpoll_row"
LARGEST_FILE = 5 * 2**20
LARGEST_SHEET = 10 * 2**20
MOST_ROWS = {"survey": 5_000, "choices": 20_000, "settings": 100, "entities": 100}
DEEPEST_GROUPS = 20

TYPES = {kind: kind for kind in ("integer", "decimal", "text", "date", "note", "acknowledge", "calculate", "geopoint")}
TYPES |= {"int": "integer", "string": "text", "trigger": "acknowledge", "today": "calculate", "group": "group"}
TYPES |= {"select one": "select_one", "select all that apply": "select_multiple"}
# A visit records its own times, phone and interviewer. An end time would also show how long the ballot took.
METADATA = {"start", "end", "deviceid", "subscriberid", "simserial", "phonenumber", "username", "email", "audit"}

_RULES = ("relevant", "relevance", "required", "constraint", "calculation", "calculate", "choice_filter", "secret")
_RULE_HEADINGS = {plain(heading): heading for heading in _RULES}
_WORDING = re.compile("^(label|hint|caption)|message|msg|title", re.IGNORECASE)
_FIRST_HEADINGS = {"survey": {"type"}, "choices": {"listname"}, "settings": {"formtitle", "formid", "defaultlanguage"}}


def read_survey(source: Source, findings: Findings) -> dict[str, Any]:
    """pyxform's tree of the form, in which every element has its row under ROW."""
    if len(source.data) > LARGEST_FILE:
        raise InputError(f"is larger than the limit of {LARGEST_FILE // 2**20} MB", file=source.name)
    book = read_sheets(source)
    if not book.survey or not book.survey_header:
        raise InputError("has no sheet called “survey” with questions on it", file=source.name)
    for name, most in MOST_ROWS.items():
        if len(getattr(book, name) or ()) > most:
            raise InputError(f"the “{name}” sheet has more than the limit of {most:,} rows", file=source.name)
    if book.entities:
        findings.fault("the “entities” sheet is not supported")
    _check_headings(book, findings)
    _check_types(book, findings)
    book.survey_header[0][ROW] = None
    for number, row in enumerate(book.survey, start=2):
        if row:
            row[ROW] = str(number)
    warnings: list[str] = []
    try:
        survey = workbook_to_json(book, form_name="data", warnings=warnings)
    except PyXFormError as error:
        findings.fault(*_placed(str(error)))
    except (AttributeError, IndexError, KeyError, TypeError):  # pyxform trusts a sheet to have its usual columns.
        findings.fault("is not laid out as an XLSForm; compare its headings with those of the standard questionnaire")
    findings.refuse_if_faulty()
    for warning in warnings:
        if "is missing the" not in warning:  # Missing translations are reported by row instead.
            findings.warn(*_placed(warning))
    return survey


def read_sheets(source: Source) -> DefinitionData:
    if source.name.lower().endswith(".md"):
        try:
            return DefinitionData(**md_to_dict(source.data))
        except (PyXFormError, IndexError, TypeError, UnicodeError) as error:
            raise InputError("is not an XLSForm written as a Markdown table", file=source.name) from error
    if not source.data.startswith(workbooks.SIGNATURES):
        raise InputError("is not a workbook. Save the XLSForm as .xlsx", file=source.name)
    sheets = {title.strip().lower(): text for title, text in workbooks.sheets(source.name, source.data).items()}
    shown = {title.strip().lower(): cells for title, cells in shown_cells(source, max(MOST_ROWS.values()) + 2).items()}
    if len(sheets) == 1:
        [(title, sheet)] = sheets.items()
        sheets, shown = {"survey": sheet}, {"survey": shown.get(title, {})}
    book: dict[str, Any] = {"sheet_names": list(sheets)}
    for name in sheets.keys() & MOST_ROWS.keys():
        book[name], book[f"{name}_header"] = _records(name, sheets[name], shown.get(name, {}), source.name)
    return DefinitionData(**book)


def as_workbook(source: Source) -> Source:
    """A form written in Markdown, as the standard one is, in the shape that people can edit."""
    if not source.name.endswith(".md"):
        return source
    book = read_sheets(source)
    sheets = {
        name: pd.DataFrame(rows, columns=list(getattr(book, f"{name}_header")[0]))
        for name in MOST_ROWS
        if (rows := getattr(book, name))
    }
    return Source(source.name.removesuffix(".md") + ".xlsx", xlsx_bytes(sheets))


def _records(name: str, sheet: bytes, shown: Shown, file: str) -> tuple[list[dict[str, str]], list[dict[str, None]]]:
    """Rows keyed by heading. Empty ones stand in for any title, so that pyxform's row numbers are the sheet's."""
    if len(sheet) > LARGEST_SHEET:
        raise InputError(f"the “{name}” sheet holds more than {LARGEST_SHEET // 2**20} MB of text", file=file)
    lines = io.StringIO(sheet.decode().replace("\xa0", " ").replace("\0", ""), newline="")
    try:
        rows = [[cell.strip() for cell in row] for row in islice(csv.reader(lines), MOST_ROWS[name] + 2)] or [[]]
    except csv.Error as error:
        raise InputError(f"the “{name}” sheet has a cell that is too long", file=file) from error
    expected = _FIRST_HEADINGS.get(name, set())
    top = next((number for number, row in enumerate(rows) if expected & set(map(plain, row))), 0)
    headings = [" ".join(heading.split()) for heading in rows[top]]
    named = dict.fromkeys(filter(None, headings))
    if len(named) < sum(map(bool, headings)):
        repeated = next(heading for heading in named if headings.count(heading) > 1)
        raise InputError(f"the “{name}” sheet has this heading twice", file=file, row=top + 1, column=repeated)
    for (row, column), text in shown.items():
        if top < row < len(rows) and column < len(headings):
            rows[row][column] = _as_shown(rows[row][column], text, headings[column])
    records = [
        {heading: cell for heading, cell in zip(headings, row, strict=False) if heading and cell}
        for row in rows[top + 1 :]
    ]
    return (list(filter(None, records)) if name == "settings" else [{} for _ in range(top)] + records), [named]


def _as_shown(held: str, shown: str, heading: str) -> str:
    """Wording is what the sheet shows. A code or a rule is too, as in 007, unless that would change its value."""
    same = shown == held.upper() or ("," not in shown and as_number(shown) == as_number(held))
    return shown if same or _WORDING.search(heading) else held


def _check_headings(book: DefinitionData, findings: Findings) -> None:
    """pyxform passes over a column that it does not know, so a slip of the pen would drop a rule, or unseal a vote."""
    for heading in map(str, book.survey_header[0]):
        meant = difflib.get_close_matches(plain(heading[:40]), _RULE_HEADINGS, n=1, cutoff=0.8)
        if meant and plain(heading) not in _RULE_HEADINGS and not heading.lower().startswith("bind:"):
            report = findings.fault if meant == ["secret"] else findings.warn
            report(f"this column is not used. Should its heading be “{_RULE_HEADINGS[meant[0]]}”?", column=heading)


def _check_types(book: DefinitionData, findings: Findings) -> None:
    headings = {plain(heading): heading for heading in book.survey_header[0]}
    depth = 0
    for number, row in enumerate(book.survey, start=2):
        if "type" not in headings or headings["type"] not in row or aliases.yes_no.get(row.get("disabled")):
            continue
        first, *rest = row[headings["type"]].split()
        written = " ".join([first.lower(), *rest])
        if RE_BEGIN_CONTROL.search(written.lower()) or RE_END_CONTROL.search(written.lower()):
            written = written.lower()
        row[headings["type"]] = written
        if RE_END_CONTROL.search(written):
            depth -= 1
            if headings.get("secret") in row:
                findings.fault("mark a group secret on the row that begins it", number, "secret")
        elif begun := RE_BEGIN_CONTROL.search(written):
            depth += 1
            if begun["type"] != "group":
                findings.fault("repeats are not supported; write the questions out once for each turn", number, "type")
            if depth > DEEPEST_GROUPS:
                findings.fault(f"groups are nested more than {DEEPEST_GROUPS} deep", number, "type")
                findings.refuse_if_faulty()
        elif select := RE_SELECT.search(written):
            command = select["select_command"]
            if aliases.select[command] not in TYPES or "file" in command or re.search(r"\$\{|\.", select["list_name"]):
                findings.fault(f"“{written}” is not supported; select from a list on the choices sheet", number, "type")
        elif written == "group" or (written not in TYPES and written not in METADATA):
            findings.fault(f"the type “{written[:60]}” is not supported", number, "type")


def _placed(message: str) -> tuple[str, int | None]:
    """pyxform's message, apart from the row that it names."""
    found = re.match(r"\[row : (\d+)\]\s*", message)
    cause = re.sub(r"\s*Learn more: \S+", "", message[found.end() :] if found else message)
    return " ".join(cause.split())[:500], int(found[1]) if found else None
