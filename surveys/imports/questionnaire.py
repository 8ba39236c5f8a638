"""A questionnaire made from a spreadsheet's columns, for a team that has no XLSForm."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from foundation.tables.layout import Column, Source
from foundation.tables.values import BadCell, reader
from foundation.tables.writing import xlsx_bytes
from surveys.questionnaires.validation import INTEGER_DIGITS
from surveys.stats.margins import spelling
from surveys.stats.telling import is_telling

Ask = Callable[[str, dict[str, str], str], str]
Question = dict[str, Any]

TITLE = "Made from imported interviews"
SEEMS_A_VOTE = re.compile(r"vot(e|ing)|party|candidate|recall|last.?(time|election)|वोट|पार्टी", re.IGNORECASE)
BOOKKEEPING = re.compile(
    r"_|meta[/-]|(end|today|start|deviceid|username|status|edits|key)$|submi|attachments|formver", re.I
)
NO_ANSWER = ("", "na", "n/a")
MOST_CHOICES = 100
MOST_QUESTIONS = 300
FEW_CODES = 6  # numbers with no more values than this are taken for choices
STORED_AS: dict[str, Callable[[Any], Any]] = {"integer": int, "decimal": float, "date": str}
FATES = {"keep": "Keep it", "seal": "Seal it, like a vote", "out": "Leave it out"}


def of_columns(columns: pd.DataFrame, earlier: dict[str, Any] | None, ask: Ask) -> Source | None:
    """An XLSForm with a question for each column of numbers or choices. It extends an `earlier` one made here."""
    survey, choices = {}, {}
    for question in earlier["questions"] if earlier else ():
        name, heading = question["name"], question["label"][0]
        survey[heading] = [question["type"], name, heading, "yes" if question.get("secret") else ""]
        choices[name] = [choice["label"][0] for choice in earlier["lists"].get(name, [])] if earlier else []
    for heading in columns:
        given = columns[heading][columns[heading] != ""]
        if heading not in survey and len(survey) < MOST_QUESTIONS and (kind := _kind(heading, given)):
            fate = ask(f"The column “{heading}”", FATES, _likely_fate(heading, given, kind))
            if fate != "out":
                name = re.sub("[^a-z0-9]+", "_", re.split("[/-]", heading)[-1].casefold()).strip("_")[:24]
                name = name if re.match("[a-z]", name) and name not in choices else f"column_{len(survey) + 1}"
                survey[heading], choices[name] = [kind, name, heading, "yes" if fate == "seal" else ""], []
        if heading in survey and survey[heading][0] == "select_one":
            known = choices[survey[heading][1]]
            seen = {spelling(label) for label in known}
            known += sorted({spelling(cell): cell for cell in given.unique() if spelling(cell) not in seen}.values())
    if not survey:
        return None
    questions = [[f"{kind} {name}" if choices[name] else kind, name, *rest] for kind, name, *rest in survey.values()]
    options = [[name, f"c{n}", label] for name, labels in choices.items() for n, label in enumerate(labels, start=1)]
    sheets = {
        "survey": pd.DataFrame(questions, columns=["type", "name", "label", "secret"]),
        "choices": pd.DataFrame(options, columns=["list_name", "name", "label"]),
        "settings": pd.DataFrame({"form_title": [TITLE]}),
    }
    return Source("questionnaire made from the file.xlsx", xlsx_bytes(sheets))


def typed(kind: str, cells: pd.Series) -> dict[str, Any]:
    """The answer in each cell that is an integer, a decimal or a date. 50% is none: it could be 50 or 0.5."""
    texts, found = [cell for cell in cells.unique() if "%" not in cell], {}
    column = Column("", "date" if kind == "date" else "integer" if kind == "integer" else "number")
    read = reader(column, texts, cells.attrs["separator"])
    for cell in texts:
        with suppress(BadCell):
            found[cell] = STORED_AS[kind](read(cell))
    return {cell: value for cell, value in found.items() if kind == "date" or abs(value) < 10**INTEGER_DIGITS}


def _kind(heading: str, given: pd.Series) -> str:
    distinct = pd.Series(given.unique())
    if distinct.empty or BOOKKEEPING.match(heading):
        return ""
    numbers = distinct[~distinct.str.casefold().isin(NO_ANSWER)].map(typed("decimal", given))
    if len(numbers) and numbers.notna().all() and (len(numbers) > FEW_CODES or heading.casefold().endswith("age")):
        return "integer" if (numbers % 1 == 0).all() else "decimal"
    return "select_one" if len(distinct) <= MOST_CHOICES else ""


def _likely_fate(heading: str, given: pd.Series, kind: str) -> str:
    """Text that is seldom repeated is free text, and may be a name."""
    if is_telling(heading) or (
        kind == "select_one" and len(set(map(spelling, given.unique()))) > max(2, len(given) / 2)
    ):
        return "out"
    return "seal" if SEEMS_A_VOTE.search(heading) and kind != "decimal" else "keep"
