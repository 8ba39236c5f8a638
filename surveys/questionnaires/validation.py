"""The server's own check of an interview's answers, by the rules that the phone's form.js follows.

Supervisors read the problems, and they outlive erasure, so none quotes an answer.
"""

import math
import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from surveys.questionnaires.evaluation import CHOICE, THIS, TODAY, Evaluator, Scope, evaluator
from surveys.questionnaires.values import LONGEST_TEXT, Value, as_text, as_truth, days

INTEGER_DIGITS = 15
_GEOPOINT = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?) (-?[0-9]+(?:\.[0-9]+)?)(?: -?[0-9]+(?:\.[0-9]+)?){0,2}")


def _is_number(answer: Any) -> bool:
    return type(answer) in (int, float) and abs(answer) < 10**INTEGER_DIGITS


def _is_text(answer: Any) -> bool:
    return isinstance(answer, str) and len(answer) <= LONGEST_TEXT


def _is_place(answer: Any) -> bool:
    place = _GEOPOINT.fullmatch(answer) if _is_text(answer) else None
    return place is not None and abs(float(place[1])) <= 90 and abs(float(place[2])) <= 180


_KINDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "select_one": (_is_text, "a choice"),
    "select_multiple": (_is_text, "a list of choices"),
    "integer": (lambda answer: _is_number(answer) and answer % 1 == 0, "a whole number"),
    "decimal": (_is_number, "a number"),
    "text": (_is_text, "text"),
    "date": (lambda answer: isinstance(answer, str) and not math.isnan(days(answer)), "a date"),
    "acknowledge": (lambda answer: answer == "OK", "an acknowledgement"),
    "geopoint": (_is_place, "a location"),
    "calculate": (lambda answer: _is_number(answer) or _is_text(answer), "a number or text"),
}


class _Rule(NamedTuple):
    position: int
    name: str
    kind: str
    group: int | None
    relevant: Evaluator | None
    calculation: Evaluator | None
    choices: dict[str, list[dict]] | None
    choice_filter: Evaluator | None
    required: Evaluator | None
    constraint: Evaluator | None


class Rules:
    """A questionnaire's clear questions, compiled for checking many interviews."""

    def __init__(self, definition: dict[str, Any]) -> None:
        questions = definition["questions"]
        lists: dict[str, dict[str, list[dict]]] = {name: {} for name in definition["lists"]}
        for name, choices in definition["lists"].items():
            for choice in choices:
                lists[name].setdefault(choice["name"], []).append(choice)
        self.secret = secret_names(definition)
        self.rules = [
            self._rule(position, questions[position], lists)
            for position in definition["order"]
            if not questions[position].get("secret") and questions[position]["type"] != "note"
        ]
        self.names = frozenset(rule.name for rule in self.rules if rule.kind != "group")

    @staticmethod
    def _rule(position: int, question: dict[str, Any], lists: dict[str, dict[str, list[dict]]]) -> _Rule:
        relevant, calculation, choice_filter, required, constraint = (
            evaluator(question[key]) if key in question else None
            for key in ("relevant", "calculation", "filter", "required", "constraint")
        )
        name, kind, choices = question["name"], question["type"], lists.get(question.get("list", ""))
        group = question.get("group")
        return _Rule(position, name, kind, group, relevant, calculation, choices, choice_filter, required, constraint)

    def problems(self, answers: dict[str, Any], today: date, complete: bool = True) -> list[str]:
        """What a reviewer should know of answers given on that day. A partial interview is not `complete`."""
        found = []
        for name in sorted(answers.keys() - self.names):
            cause = "a secret answer was sent outside the seal" if name in self.secret else "not in this questionnaire"
            found.append(f"{name[:80]}: {cause}")
        scope, asked = self.follow(answers, today, found)
        # Constraints may look ahead, so they wait until every answer is in the scope.
        for rule in asked:
            answer = scope[THIS] = scope.get(rule.name, "")
            if answer != "":
                if rule.constraint and not as_truth(rule.constraint(scope)):
                    found.append(f"{rule.name}: the answer breaks the question’s constraint")
            elif complete and rule.required and answers.get(rule.name, "") == "" and as_truth(rule.required(scope)):
                found.append(f"{rule.name}: required, but not answered")
        return found

    def follow(self, answers: dict[str, Any], today: date, found: list[str]) -> tuple[Scope, list[_Rule]]:
        """The answers that count and the questions that were due. What does not count is added to `found`."""
        scope: Scope = {TODAY: today.isoformat()}
        asked = []
        skipped_groups = set()
        for rule in self.rules:
            position, name, kind, group, relevant, calculation, choices, _, _, _ = rule
            answer = "" if kind == "group" else answers.get(name, "")
            if group in skipped_groups or (relevant and not as_truth(relevant(scope))):
                skipped_groups.add(position)
                if answer != "":
                    found.append(f"{name}: answered, but should have been skipped")
                continue
            if kind == "group":
                continue
            if answer != "" and not _KINDS[kind][0](answer):
                found.append(f"{name}: the answer is not {_KINDS[kind][1]}")
            elif calculation:
                scope[THIS] = answer
                scope[name] = stored(calculation(scope), kind)
            elif choices is not None and answer != "":
                scope[name] = self._offered(rule, choices, answer, scope, found)
            else:
                scope[name] = answer
            if kind != "calculate":
                asked.append(rule)
        return scope, asked

    @staticmethod
    def _offered(rule: _Rule, choices: dict[str, list[dict]], answer: str, scope: Scope, found: list[str]) -> str:
        if answer in choices and not rule.choice_filter:
            return answer
        offered = []
        for code in dict.fromkeys(answer.split(" ")) if rule.kind == "select_multiple" else [answer]:
            for choice in choices.get(code, ()):
                scope[CHOICE] = choice
                if not rule.choice_filter or as_truth(rule.choice_filter(scope)):
                    offered.append(code)
                    break
            else:
                found.append(f"{rule.name}: an answer is not among the choices offered")
        return " ".join(offered)


def stored(result: Value, kind: str) -> Value:
    """A calculation's result as an answer."""
    if isinstance(result, bool):
        return as_text(result)
    if isinstance(result, str):
        return result
    if not _is_number(result):
        return ""
    return math.trunc(result) if kind == "integer" else result


def secret_names(definition: dict[str, Any]) -> frozenset[str]:
    return frozenset(q["name"] for q in definition["questions"] if q.get("secret") and q["type"] in _KINDS)
