"""A file's other columns, as answers to the wave's questionnaire or to one made from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from foundation.tables.layout import Source, plain
from foundation.tables.reading import refuse
from sampling.models import Wave
from surveys.imports import questionnaire
from surveys.imports.marks import YES
from surveys.imports.questionnaire import NO_ANSWER, Ask, Question
from surveys.questionnaires.compiling import compile_form
from surveys.stats.margins import spelling

KEPT = ("select_one", "select_multiple", "integer", "decimal", "date", "acknowledge")
TYPED = {"integer": "12000", "decimal": "1234.5", "date": "2024-04-19"}


@dataclass(frozen=True)
class Answers:
    clear: dict[int, dict[str, Any]]  # by row
    secret: dict[int, dict[str, Any]]
    fates: list[list[str]]  # each column, and what becomes of it
    questionnaire: Source | None  # to be published, if it was made from the file


def read(wave: Wave, columns: pd.DataFrame, ask: Ask) -> Answers:
    latest, made = wave.forms.last(), None
    definition = latest.definition if latest else None
    if definition is None or definition["title"] == questionnaire.TITLE:
        made = questionnaire.of_columns(columns, definition, ask)
        definition = compile_form(made).definition if made else None
    matched = _matched(list(columns), definition["questions"]) if definition else {}
    found = Answers({row: {} for row in columns.index}, {row: {} for row in columns.index}, [], made)
    for heading in columns:
        question = matched.get(heading)
        if not (definition and question) or not _kept(heading, question, made is not None, ask):
            found.fates.append([heading, "Left out"])
            continue
        reader = _reader(question, definition["lists"].get(question.get("list"), []), columns[heading])
        values = {cell: reader(cell) for cell in columns[heading].unique()}
        unreadable = [cell for cell, value in values.items() if value is None and cell.casefold() not in NO_ANSWER]
        cause = f"is not an answer that the questionnaire allows for {question['name']} ({question['type']})"
        if example := TYPED.get(question["type"]):
            cause += f", or can be read in two ways. Write it like {example}"
        refuse(columns, columns[heading].isin(unreadable), heading, cause)
        store = found.secret if question.get("secret") else found.clear
        for row, cell in zip(columns.index, columns[heading].tolist(), strict=True):
            if values[cell] is not None:
                store[row][question["name"]] = values[cell]
        found.fates.append([heading, f"{'Sealed' if question.get('secret') else 'Kept'} as {question['name']}"])
    return found


def _kept(heading: str, question: Question, made: bool, ask: Ask) -> bool:
    if question["type"] not in KEPT:
        return False
    if made or question.get("secret") or not questionnaire.SEEMS_A_VOTE.search(question["name"]):
        return True
    label = f"“{heading}” may be a vote, but the questionnaire does not mark it secret"
    return ask(label, {"out": "Leave it out", "keep": "Keep it, unsealed"}, "out") == "keep"


def _matched(headings: list[str], questions: list[Question]) -> dict[str, Question]:
    """By name or label, with or without the groups that ODK and Kobo put before it."""
    asked = [question for question in questions if question["type"] not in ("group", "note")]
    known = {plain(label): question for question in asked for label in question.get("label", [])}
    known |= {plain(question["name"]): question for question in asked}
    matched: dict[str, Question] = {}
    for heading in sorted(headings, key=lambda heading: plain(heading) not in known):
        *groups, last = re.split("[/-]", heading)
        one_tick = groups and known.get(plain(groups[-1]), {}).get("type") == "select_multiple"
        question = known.get(plain(heading)) or (None if one_tick else known.get(plain(last)))
        if question and question not in matched.values():
            matched[heading] = question
    return matched


def _reader(question: Question, choices: list[dict[str, Any]], cells: pd.Series) -> Callable[[str], Any]:
    """What reads one of the cells, giving None for what is not an answer."""
    if question["type"] in TYPED:
        return questionnaire.typed(question["type"], cells).get
    codes = {spelling(label): choice["name"] for choice in choices for label in choice["label"]}
    codes |= {spelling(choice["name"]): choice["name"] for choice in choices}
    names = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
    tick = re.compile(rf"(?<![^ ,;])(?:{names})(?![^ ,;])")

    def several(cell: str) -> str | None:
        cell = spelling(cell)
        return (
            None
            if tick.sub("", cell).strip(" ,;")
            else " ".join(dict.fromkeys(map(codes.__getitem__, tick.findall(cell))))
        )

    readers: dict[str, Callable[[str], Any]] = {
        "select_one": lambda cell: codes.get(spelling(cell)) or codes.get(cell.removesuffix(".0")),
        "select_multiple": several,
        "acknowledge": lambda cell: "OK" if plain(cell) in ("ok", *YES) else None,
    }
    return lambda cell: readers[question["type"]](cell) if cell else None
