"""An XLSForm as the definition that the phone and the server both run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyxform import aliases

from foundation.errors import InputError
from foundation.tables.layout import Source, plain
from surveys.questionnaires import logic, pitfalls, secrecy
from surveys.questionnaires.editions import EDITION
from surveys.questionnaires.findings import Findings
from surveys.questionnaires.logic import Question
from surveys.questionnaires.parsing import branches, parse
from surveys.questionnaires.wording import Languages
from surveys.questionnaires.workbook import METADATA, ROW, TYPES, read_survey

MOST_LANGUAGES = 30
MOST_EXPRESSION_TEXT = 1_000_000
LARGEST_DEFINITION = 5_000_000

Element = dict[str, Any]


@dataclass(frozen=True)
class Compiled:
    definition: dict[str, Any]
    warnings: list[str]


def compile_form(source: Source) -> Compiled:
    """Raises InputError, naming the row of every fault found."""
    findings = Findings(source.name)
    survey = read_survey(source, findings)
    elements = list(_flatten(survey["children"], findings))
    if sum(len(str(element.get("bind", ""))) for element, _ in elements) > MOST_EXPRESSION_TEXT:
        raise InputError(f"has more than {MOST_EXPRESSION_TEXT:,} characters of expressions", file=source.name)
    choices = {
        element["itemset"]: survey["choices"][element["itemset"]] for element, _ in elements if _is_select(element)
    }
    worded = [*(element for element, _ in elements), *(choice for listed in choices.values() for choice in listed)]
    languages = Languages((item.get("label") for item in worded), survey["default_language"])
    if len(languages.names) > MOST_LANGUAGES:
        raise InputError(f"has more than the limit of {MOST_LANGUAGES} languages", file=source.name)

    questions: list[Question] = []
    positions: dict[int, int] = {}
    for element, parent in elements:
        positions[id(element)] = len(questions)
        question = _question(element, languages, findings)
        if parent:
            question["group"] = positions[id(parent)]
        if _is_secret(element, findings) or (parent and questions[question["group"]].get("secret")):
            question["secret"] = True
        questions.append(question)
    if not any(question["type"] not in ("group", "calculate") for question in questions):
        findings.fault("has no question to ask")
    lists = {name: _choices(name, listed, questions, languages, findings) for name, listed in choices.items()}

    logic.check_names(questions, lists, findings)
    findings.refuse_if_faulty()
    order = logic.evaluation_order(questions, findings)
    secrecy.check(questions, lists, findings)
    logic.point_out_missing_choices(questions, lists, findings)
    findings.refuse_if_faulty()
    pitfalls.point_out(questions, findings)
    for language in languages.names:
        if rows := [element[ROW] for element, _ in elements if language in languages.lacking(element.get("label"))]:
            listed = ", ".join(rows[:10]) + (f" and {len(rows) - 10:,} more" if len(rows) > 10 else "")
            findings.warn(f"{language} has no label, and will show another language’s, in these rows: {listed}")
    title = str(survey["title"]) if survey["title"] != "data" else source.name.rsplit(".", 1)[0]
    definition = {"title": title[:200], "languages": languages.described(), "questions": questions, "lists": lists}
    if len(json.dumps(definition, ensure_ascii=False)) > LARGEST_DEFINITION:
        raise InputError(
            f"comes to more than {LARGEST_DEFINITION:,} characters, too much for a phone", file=source.name
        )
    return Compiled({**definition, "order": order, "edition": EDITION}, findings.warnings)


def _flatten(
    children: list[Element], findings: Findings, parent: Element | None = None
) -> Iterator[tuple[Element, Element | None]]:
    previous: Element = {}
    for element in children:
        if ROW not in element and element["name"] == f"{previous.get('name')}_other":  # pyxform's own, for or_other
            element |= {key: value for key, value in previous.items() if key == ROW or "secret" in key.lower()}
        elif ROW not in element and element["type"] == "note" and parent:  # the heading of a table-list group
            element[ROW] = parent[ROW]
        previous = element
        if element["type"] in METADATA:
            findings.warn(f"“{element['type']}” is left out: every visit records its own details", int(element[ROW]))
        elif ROW in element:
            yield element, parent
            if element["type"] == "group":
                yield from _flatten(element["children"], findings, element)


def _question(element: Element, languages: Languages, findings: Findings) -> Question:
    row, kind = int(element[ROW]), TYPES[element["type"]]
    bind, control = (part if isinstance(part := element.get(key), dict) else {} for key in ("bind", "control"))
    question: Question = {"name": element["name"], "type": kind, "row": row}
    if "media" in element:
        findings.fault("pictures, sound and video are not supported", row, next(iter(element["media"])))
    if "trigger" in element:
        findings.fault("triggers are not supported; use a calculation or a default", row, "trigger")

    written = {
        "relevant": bind.get("relevant"),
        "required": bind.get("required") if kind not in ("group", "calculate") else None,
        "read_only": bind.get("readonly") if kind != "note" else None,
        "constraint": bind.get("constraint"),
        "calculation": "once(today())" if element["type"] == "today" else bind.get("calculate"),
        "filter": element.get("choice_filter"),
        "default": element.get("default") if element.get("_dynamic_default") else None,
    }
    for key, text in written.items():
        if text:
            with findings.at(row, logic.COLUMNS[key]):
                said = aliases.yes_no.get(str(text).lower()) if key in ("required", "relevant", "read_only") else None
                question[key] = parse(str(text)) if said is None else said
    for key in ("required", "read_only"):
        if question.get(key) is False:
            del question[key]
    if "default" in element and not element.get("_dynamic_default"):
        question["default"] = str(element["default"]).removesuffix(" 00:00:00")

    texts = {"label": element.get("label"), "hint": element.get("hint")}
    texts |= {"constraint_message": bind.get("jr:constraintMsg"), "required_message": bind.get("jr:requiredMsg")}
    if kind != "calculate":
        question |= {key: languages.texts(text) for key, text in texts.items() if text}
    if "label" not in question and "hint" in question:
        question["label"] = languages.texts("")
    if "label" not in question and kind not in ("group", "calculate") and "calculation" not in question:
        findings.fault("the question has no label", row, "label")

    if "calculation" in question:
        question["read_only"] = True
    if control.get("appearance"):
        question["appearance"] = str(control["appearance"])
    if _is_select(element):
        question["list"] = element["itemset"]
        if element["parameters"].get("randomize") == "true":
            question["randomize"] = True
    return question


def _is_select(element: Element) -> bool:
    return element["type"].startswith("select")


def _is_secret(element: Element, findings: Findings) -> bool:
    """A mark that we overlooked would store a vote in clear, so whatever resembles one is understood or refused."""
    cells = {**element, **(element["bind"] if isinstance(element.get("bind"), dict) else {})}
    secret = False
    for heading, cell in cells.items():
        if "secret" in heading.lower():
            said = aliases.yes_no.get(str(cell).lower())
            if plain(heading) != "secret" or said is None:
                findings.fault("write yes or no, in a column called “secret”", int(element[ROW]), heading)
            secret = secret or bool(said)
    return secret


def _choices(
    name: str, listed: list[Element], questions: list[Question], languages: Languages, findings: Findings
) -> list[dict[str, Any]]:
    """A list's choices, with only the further columns that a filter reads."""
    filters = [question.get("filter") for question in questions if question.get("list") == name]
    read = {branch[1] for tree in filters for branch in branches(tree) if branch[0] == "@"} - {"name"}
    columns = sorted(column for column in read if any(column in choice for choice in listed))
    if any("media" in choice for choice in listed):
        row = next(question["row"] for question in questions if question.get("list") == name)
        findings.fault(f"the list “{name}” has pictures, sound or video, which are not supported", row, "type")
    return [
        {"name": str(choice["name"]), "label": languages.texts(choice.get("label") or choice["name"])}
        | ({"columns": {column: str(choice.get(column, "")) for column in columns}} if columns else {})
        for choice in listed
    ]
