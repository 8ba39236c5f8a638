"""Answers as census categories, which is what weighting needs."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from foundation.tables.layout import plain
from sampling.models import Wave
from surveys.models import CategoryMap

if TYPE_CHECKING:
    import pandas as pd

MAPPABLE = ("select_one", "integer", "decimal", "calculate")

_SAME = [
    {"f", "female", "woman"},
    {"m", "male", "man"},
    {"sex", "gender"},
    {"rural", "village"},
    {"urban", "town", "city"},
    {"sc", "scheduledcaste"},
    {"st", "scheduledtribe"},
    {"other", "otherreligion", "othersreligion"},
]
# Groups that a census may not count apart. Only these fall into its "other": an unknown code is never guessed at.
_AMONG_OTHERS = {"obc", "general", "christian", "sikh", "buddhist", "jain"}
_BAND = re.compile(r"([0-9]+)\s*(?:(?:-|–|to)\s*([0-9]+)|(\+))?")


@dataclass(frozen=True)
class Mapping:
    """How one census variable is read from the answers."""

    variable: str
    census: list[str]
    question: dict[str, Any] | None
    categories: dict[str, str]  # by choice code
    chosen: bool  # by a person, rather than by default

    def category(self, answer: Any) -> str:
        if self.question and self.question["choices"]:
            return self.categories.get(answer, "")
        if isinstance(answer, str) and not answer.isdecimal():
            return _matching([answer], self.census)
        return next((name for name, (low, high) in self.bands.items() if low <= float(answer) < high), "")

    @property
    def bands(self) -> dict[str, tuple[float, float]]:
        """The categories that name a range, such as 18-24 or 65+, with their bounds."""
        found = {name: band for name in self.census if (band := _BAND.fullmatch(name.strip()))}
        return {name: (int(b[1]), math.inf if b[3] else int(b[2] or b[1]) + 1) for name, b in found.items()}

    @property
    def choices(self) -> list[tuple[str, str, str]]:
        """Each choice's code, label and category."""
        labels = self.question["choices"] if self.question else {}
        return [(code, label, self.categories[code]) for code, label in labels.items()]

    @property
    def unreached(self) -> list[str]:
        """The census categories that no answer leads to."""
        if self.question and self.question["type"] == "calculate":
            return []
        reached = self.categories.values() if self.categories else self.bands
        return [category for category in self.census if category not in reached]


def questions_of(wave: Wave) -> dict[str, dict[str, Any]]:
    """The questions of every version, so that one since dropped keeps its answers, each with all its `choices`."""
    questions: dict[str, dict[str, Any]] = {}
    for definition in wave.forms.values_list("definition", flat=True):
        for question in definition["questions"]:
            earlier = questions.get(question["name"], {})
            listed = {each["name"]: each["label"][0] for each in definition["lists"].get(question.get("list"), [])}
            secret = earlier.get("secret") or question.get("secret")
            questions[question["name"]] = question | {"choices": earlier.get("choices", {}) | listed, "secret": secret}
    return questions


def mappable_questions(wave: Wave) -> dict[str, dict[str, Any]]:
    return {name: question for name, question in questions_of(wave).items() if question["type"] in MAPPABLE}


def mappings(wave: Wave) -> list[Mapping]:
    """One for each variable of the study's census."""
    census: dict[str, list[str]] = {}
    for variable, category in wave.study.census.values_list("variable", "category").distinct().order_by("category"):
        census.setdefault(variable, []).append(category)
    questions = mappable_questions(wave)
    chosen: dict[str, CategoryMap] = {row.variable: row for row in wave.category_maps.all()}
    found = []
    for variable, categories in sorted(census.items()):
        row = chosen.get(variable)
        question = questions.get(row.question if row else _matching([variable], list(questions)))
        choices = question["choices"] if question else {}
        by_code = {code: _default(code, label, categories) for code, label in choices.items()}
        by_code |= {code: to for code, to in (row.categories if row else {}).items() if to in (*categories, "")}
        found.append(Mapping(variable, categories, question, by_code, chosen=bool(row)))
    return found


def columns_needed(wave: Wave) -> list[str]:
    """The questions that `categorise` reads."""
    return sorted({mapping.question["name"] for mapping in mappings(wave) if mapping.question})


def categorise(wave: Wave, answers: "pd.DataFrame") -> "pd.DataFrame":
    """From a snapshot's `q_` columns, a column for each census variable that a question gives; "" for no category."""
    categorised = answers[[]].copy()
    for mapping in mappings(wave):
        if mapping.question and (column := f"q_{mapping.question['name']}") in answers:
            given = answers[column].astype(object)
            category_of = {answer: mapping.category(answer) for answer in given.dropna().unique()}
            categorised[mapping.variable] = given.map(category_of).fillna("").astype(str)
    return categorised


def _default(code: str, label: str, categories: list[str]) -> str:
    among_others = ["other"] if {plain(code), plain(label)} & _AMONG_OTHERS else []
    return _matching([label, code, *among_others], categories)


def _matching(words: list[str], names: list[str]) -> str:
    """The first of `names` that means the same as a word, trying the words in turn."""
    for word in map(_singular, words):
        for meanings in ({word}, *(same for same in _SAME if word in same)):
            if found := next((name for name in names if _singular(name) in meanings), None):
                return found
    return ""


def _singular(word: str) -> str:
    return plain(word).removesuffix("s")
