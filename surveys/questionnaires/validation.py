"""The server's own check of an interview's answers, by the rules that the phone's form.js follows.

Supervisors read the problems, and they outlive erasure, so none quotes an answer.
"""

from datetime import date
from typing import Any, NamedTuple

from surveys.questionnaires.answers import KINDS, calculated, entered, stored
from surveys.questionnaires.editions import current_questions
from surveys.questionnaires.evaluation import CHOICE, THIS, TODAY, Evaluator, Scope, evaluator
from surveys.questionnaires.values import Day, Value, as_truth, equal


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
    shown: bool
    locks: list[Evaluator]  # Its own read_only and its groups'.
    default: Any


class Rules:
    """A questionnaire's clear questions, compiled for checking many interviews."""

    def __init__(self, definition: dict[str, Any]) -> None:
        questions = current_questions(definition)
        lists: dict[str, dict[str, list[dict]]] = {name: {} for name in definition["lists"]}
        for name, choices in definition["lists"].items():
            for choice in choices:
                lists[name].setdefault(choice["name"], []).append(choice)
        self.secret = secret_names(definition)
        self.rules = [
            self._rule(position, questions, lists)
            for position in definition["order"]
            if not questions[position].get("secret") and not _only_words(questions[position])
        ]
        self.names = frozenset(rule.name for rule in self.rules if rule.kind != "group")

    @staticmethod
    def _rule(position: int, questions: list[dict[str, Any]], lists: dict[str, dict[str, list[dict]]]) -> _Rule:
        question = questions[position]
        relevant, calculation, choice_filter, required, constraint = (
            evaluator(question[key]) if key in question else None
            for key in ("relevant", "calculation", "filter", "required", "constraint")
        )
        name, kind, choices = question["name"], question["type"], lists.get(question.get("list", ""))
        enclosing = [question]
        while "group" in enclosing[-1]:
            enclosing.append(questions[enclosing[-1]["group"]])
        locks = [evaluator(row["read_only"]) for row in enclosing if "read_only" in row and not calculation]
        shown = kind != "calculate" and ("label" in question or not calculation)
        group, default = question.get("group"), question.get("default", "")
        return _Rule(
            position,
            name,
            kind,
            group,
            relevant,
            calculation,
            choices,
            choice_filter,
            required,
            constraint,
            shown,
            locks,
            default,
        )

    def problems(self, answers: dict[str, Any], today: date, complete: bool = True) -> list[str]:
        """What a reviewer should know of answers given on that day. Unless `complete`, answers may be missing."""
        found = self._problems(answers, today, complete, {})
        if not found:
            return found
        # A phone that ran release 0.1.0 held a true or false result as text, and asked what followed from that.
        texts = {name: answer for name, answer in answers.items() if answer in ("true", "false")}
        return min(found, self._problems(answers, today, complete, texts), key=len) if texts else found

    def follow(self, answers: dict[str, Any], today: date, found: list[str]) -> tuple[dict[str, Value], list[_Rule]]:
        """The answers that count and the questions that were due. What does not count is added to `found`."""
        scope, asked = self._follow(answers, today, found, {})
        return {name: stored(value) for name, value in scope.items() if name in self.names}, asked

    def _problems(self, answers: dict[str, Any], today: date, complete: bool, texts: dict[str, str]) -> list[str]:
        found = []
        for name in sorted(answers.keys() - self.names):
            cause = "a secret answer was sent outside the seal" if name in self.secret else "not in this questionnaire"
            found.append(f"{name[:80]}: {cause}")
        scope, asked = self._follow(answers, today, found, texts)
        # Constraints may look ahead, so they wait until every answer is in the scope.
        for rule in asked:
            value = scope[THIS] = scope.get(rule.name, "")
            if value != "":
                if rule.constraint and not as_truth(rule.constraint(scope)):
                    found.append(f"{rule.name}: the answer breaks the question’s constraint")
                if rule.locks and self._overrides_lock(rule, answers[rule.name], scope):
                    found.append(f"{rule.name}: answered, but was read-only")
            elif rule.required and answers.get(rule.name, "") == "" and as_truth(rule.required(scope)):
                if rule.kind == "note":
                    found.append(f"{rule.name}: this required note should have stopped the interview")
                elif complete:
                    found.append(f"{rule.name}: required, but not answered")
        return found

    def _follow(
        self, answers: dict[str, Any], today: date, found: list[str], texts: dict[str, str]
    ) -> tuple[Scope, list[_Rule]]:
        """`texts` stand in for the true or false results of those calculations."""
        scope: Scope = {TODAY: Day(today)}
        asked = []
        skipped_groups = set()
        for rule in self.rules:
            position, name, kind, group, relevant, calculation, choices, _, _, _, shown, _, _ = rule
            answer = "" if kind == "group" else answers.get(name, "")
            if group in skipped_groups or (relevant and not as_truth(relevant(scope))):
                skipped_groups.add(position)
                if answer != "":
                    found.append(f"{name}: answered, but should have been skipped")
                continue
            if kind == "group":
                continue
            expected = "calculate" if calculation else kind
            if answer != "" and not KINDS[expected][0](answer):
                found.append(f"{name}: the answer is not {KINDS[expected][1]}")
            elif calculation:
                scope[THIS] = answer
                value = calculated(calculation(scope), kind)
                scope[name] = texts.get(name, value) if isinstance(value, bool) else value
            elif answer == "":
                scope[name] = ""
            elif choices is not None:
                scope[name] = self._offered(rule, choices, answer, scope, found)
            else:
                scope[name] = entered(answer, kind)
            if shown:
                asked.append(rule)
        return scope, asked

    def _overrides_lock(self, rule: _Rule, answer: Value, scope: Scope) -> bool:
        """What only a later answer locks was open when it was asked. A worked-out default could be anything."""
        if not any(as_truth(lock(scope)) for lock in rule.locks):
            return False
        if isinstance(rule.default, list) or equal(answer, rule.default):
            return False
        earlier = {each.name: scope.get(each.name, "") for each in self.rules if each.position < rule.position}
        return any(as_truth(lock(earlier | {TODAY: scope[TODAY]})) for lock in rule.locks)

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


def _only_words(question: dict[str, Any]) -> bool:
    return question["type"] == "note" and not question.keys() & {"required", "calculation", "default"}


def secret_names(definition: dict[str, Any]) -> frozenset[str]:
    return frozenset(
        q["name"] for q in definition["questions"] if q.get("secret") and q["type"] not in ("group", "note")
    )
