"""How a form's expressions hang together: the names they use, the order they need, the choices they expect."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from surveys.questionnaires.findings import Findings
from surveys.questionnaires.parsing import Tree, branches
from surveys.questionnaires.values import as_number
from surveys.questionnaires.wording import QUOTED

Question = dict[str, Any]
Lists = dict[str, list[dict[str, Any]]]

# The keys of a question that hold a tree, and the XLSForm columns that they come from.
COLUMNS = {key: key for key in ("relevant", "required", "constraint", "calculation", "default", "read_only")}
COLUMNS["filter"] = "choice_filter"
TEXTS = ("label", "hint", "constraint_message", "required_message")
_TRUE_OR_FALSE = {"=", "!=", "<", "<=", ">", ">=", "and", "or", "not", "true", "false", "boolean", "selected", "regex"}
_TRUE_OR_FALSE |= {"boolean-from-string", "contains", "starts-with", "ends-with"}


def names_in(tree: Tree) -> list[str]:
    return [branch[1] for branch in branches(tree) if branch[0] == "$"]


def is_truth(tree: Tree) -> bool:
    """Whether an expression gives true or false whatever the answers are."""
    match tree:
        case ["once", inner]:
            return is_truth(inner)
        case ["if", _, then, otherwise]:
            return is_truth(then) and is_truth(otherwise)
    return isinstance(tree, list) and tree[0] in _TRUE_OR_FALSE


def references(questions: list[Question], lists: Lists) -> Iterator[tuple[Question, str, str]]:
    """Each use of an answer, in an expression or in wording: the question that uses it, the column, its name."""
    in_list = {
        name: dict.fromkeys(QUOTED.findall(" ".join(text for choice in choices for text in choice["label"])))
        for name, choices in lists.items()
    }
    for question in questions:
        used = [(column, name) for key, column in COLUMNS.items() for name in names_in(question.get(key))]
        used += [(key, name) for key in TEXTS for name in QUOTED.findall(" ".join(question.get(key, [])))]
        used += [("type", name) for name in in_list.get(question.get("list", ""), ())]
        yield from ((question, column, name) for column, name in dict.fromkeys(used))


def check_names(questions: list[Question], lists: Lists, findings: Findings) -> None:
    rows: dict[str, int] = {}
    for question in questions:
        name, row = question["name"], question["row"]
        if question["type"] != "group" and rows.setdefault(name, row) != row:
            findings.fault(f"the name “{name}” is already used in row {rows[name]}", row, "name")
        for key, column in COLUMNS.items():
            for cause in dict.fromkeys(_misplaced(question, key, lists)):
                findings.fault(cause, row, column)
    for question, column, name in references(questions, lists):
        if name not in rows:
            findings.fault(f"${{{name}}} is not a question of this form", question["row"], column)


def _misplaced(question: Question, key: str, lists: Lists) -> Iterator[str]:
    tree = question.get(key)
    if key in question and (
        (key == "filter" and "list" not in question)
        or (question["type"] == "group" and key not in ("relevant", "read_only"))
    ):
        yield f"a row of type {question['type']} cannot have this"
        return
    settled_once = key == "calculation" and isinstance(tree, list) and tree[0] == "once"
    for branch in branches(tree):
        match branch:
            case ["@", word] if key != "filter":
                yield f"“{word}” means nothing here: write ${{{word}}} for an answer, or '{word}' for a choice"
            case ["@", word] if word != "name" and word not in lists[question["list"]][0].get("columns", {}):
                yield f"the list “{question['list']}” has no column “{word}” on the choices sheet"
            case ["."] if key != "constraint":
                yield "“.” stands for the answer only in a constraint"
            case ["once", _] if not (settled_once and branch is tree):
                yield "once() must enclose a whole calculation"
            case ["random"] if not (settled_once or key == "default"):
                yield "random() would change with every answer: write once(random()) in a calculate row"


def evaluation_order(questions: list[Question], findings: Findings) -> list[int]:
    """Positions, each after all that decide whether it is asked or what it holds."""
    positions = {question["name"]: at for at, question in enumerate(questions) if question["type"] != "group"}
    needs = {}
    for position, question in enumerate(questions):
        names = [name for key in ("relevant", "calculation", "filter") for name in names_in(question.get(key))]
        needs[position] = [positions[name] for name in names] + ([question["group"]] if "group" in question else [])
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        cycle = [questions[position] for position in reversed(error.args[1])]
        chain = ", which depends on ".join(f"{question['name']} (row {question['row']})" for question in cycle[1:12])
        findings.fault(f"there is a cycle: {cycle[0]['name']} depends on {chain}", cycle[0]["row"])
        return []


def point_out_missing_choices(questions: list[Question], lists: Lists, findings: Findings) -> None:
    codes = {name: {choice["name"] for choice in choices} for name, choices in lists.items()}
    numbers = {name: set(map(as_number, offered)) for name, offered in codes.items()}
    selects = {question["name"]: question for question in questions if "list" in question}
    for question in questions:
        for key, column in COLUMNS.items():
            for name, code in dict.fromkeys(_compared(question.get(key), question["name"])):
                if name not in selects or code == "":
                    continue
                offered = codes[selects[name]["list"]]
                if isinstance(code, str):
                    exists = code.strip() in offered or (
                        "multiple" in selects[name]["type"] and {*code.split()} <= offered
                    )
                else:
                    exists = code in numbers[selects[name]["list"]]
                if exists:
                    continue
                if spelt := [each for each in sorted(offered) if as_number(each) == as_number(code)]:
                    findings.fault(
                        f"the choice of {name} is written “{spelt[0]}”, not “{code}”", question["row"], column
                    )
                else:
                    findings.warn(f"“{code}” is not one of the choices of {name}", question["row"], column)


def _compared(tree: Tree, own_name: str) -> Iterator[tuple[str, str | float]]:
    for branch in branches(tree):
        if branch[0] in ("=", "!=", "selected"):
            for subject, literal in (branch[1:], branch[:0:-1]):
                if isinstance(subject, list) and subject[0] in ("$", ".") and not isinstance(literal, list):
                    yield subject[1] if subject[0] == "$" else own_name, literal
