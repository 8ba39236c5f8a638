"""Warnings of what ODK Collect, and so Postpoll, reads otherwise than its author is likely to mean."""

import math
from collections.abc import Iterator

from surveys.questionnaires.findings import Findings
from surveys.questionnaires.logic import COLUMNS, Question, is_truth, names_in
from surveys.questionnaires.parsing import Tree, branches
from surveys.questionnaires.values import days

_ON_NUMBERS = {"<", "<=", ">", ">=", "+", "-"}


def point_out(questions: list[Question], findings: Findings) -> None:
    truths = [["$", question["name"]] for question in questions if is_truth(question.get("calculation"))]
    defaults = {question["name"] for question in questions if "default" in question}
    for question in questions:
        row = question["row"]
        for key, column in COLUMNS.items():
            for cause in dict.fromkeys(_misread(question.get(key), truths)):
                findings.warn(cause, row, column)
        for name in sorted({*names_in(question.get("default"))} - defaults):
            cause = f"a default is worked out as the interview starts, when ${{{name}}} is still blank"
            findings.warn(cause, row, "default")
        if question["type"] == "note" and question.get("required") is True and _always_shown(question, questions):
            findings.warn("a required note stops the interview, and this one is always shown", row, "required")


def _misread(tree: Tree, truths: list[Tree]) -> Iterator[str]:
    for sign, *operands in branches(tree):
        for text in (operand for operand in operands if isinstance(operand, str)):
            if sign in _ON_NUMBERS and not math.isnan(days(text)):
                yield f"'{text}' is text, which is neither before nor after any date: write date('{text}')"
            elif sign in ("=", "!=") and text in ("false", "0") and any(each in truths for each in operands):
                yield f"any text counts as true beside a true-or-false calculation, even '{text}': write false()"


def _always_shown(question: Question, questions: list[Question]) -> bool:
    return "relevant" not in question and (
        "group" not in question or _always_shown(questions[question["group"]], questions)
    )
