"""Our two engines on a case, and how they differ from what JavaRosa made of it.

A case has a compiled `definition`, the `entries` that an interviewer makes, and the state that JavaRosa is left in.
"""

import math
import re
from collections import defaultdict
from datetime import date

from surveys.questionnaires.parsing import parse
from surveys.questionnaires.validation import Rules
from tests.surveys.node import on_phone

INTERVIEWS = """
return data.cases.map(({ definition, entries }) => {
  const form = new Form(definition, { today: data.today });
  for (const [name, wanted] of entries) {
    if (!form.steps().includes(name) || form.view(name).readOnly) continue;
    const { type, choices } = form.view(name);
    const isOffered = (code) => choices.some((choice) => choice.name === code);
    const value = type.startsWith("select") ? wanted.split(" ").filter(isOffered).join(" ") : wanted;
    for (let typed = 1; typed < value.length; typed += 1) form.set(name, value.slice(0, typed));
    form.set(name, value);
    form.next(name);
  }
  const describe = (name) => {
    const { type, choices } = form.view(name);
    const readOnly = type === "note" || form.view(name).readOnly;
    const codes = choices.map((choice) => choice.name).sort().join(" ");
    return [name, { readOnly: readOnly || undefined, problem: form.problem(name)?.kind, choices: codes || undefined }];
  };
  return { asked: Object.fromEntries(form.steps().map(describe)), answers: form.answers() };
});"""


def differences(cases, today):
    """For each case, what the phone and what the server has otherwise than JavaRosa: name to (ours, JavaRosa's)."""
    found = []
    for case, phone in zip(cases, on_phone(INTERVIEWS, {"cases": cases, "today": today}), strict=True):
        names = {question["name"] for question in case["definition"]["questions"]}  # We leave out metadata.
        asked, sent = case["javarosa"]["asked"], case["javarosa"]["answers"]
        answers = _comparable({name: answer for name, answer in sent.items() if name in names})
        problems = {name: [question["problem"]] for name, question in asked.items() if "problem" in question}
        counted, flagged = _by_server(case["definition"], phone["answers"], today)
        found.append(
            {
                "phone": _unlike(_comparable(phone["answers"]), answers) | _unlike(phone["asked"], asked),
                "server": _unlike(_comparable(counted), answers) | _unlike(flagged, problems),
            }
        )
    return found


def wrong_texts(case, expected, today):
    """The expressions to which the phone, and the server, give another text, each as a calculation of the case."""
    definition = case["definition"]
    added = [
        {"name": f"={text}", "type": "calculate", "calculation": ["concat", "=", parse(text)], "read_only": True}
        for text in expected
    ]
    questions = definition["questions"] + added
    order = [*definition["order"], *range(len(definition["order"]), len(questions))]
    definition = definition | {"questions": questions, "order": order}
    [phone] = on_phone(INTERVIEWS, {"cases": [case | {"definition": definition}], "today": today})
    results = {"phone": phone["answers"], "server": _by_server(definition, phone["answers"], today)[0]}
    return {
        engine: _unlike({text: ours[f"={text}"][1:] for text in expected}, expected) for engine, ours in results.items()
    }


def _by_server(definition, answers, today):
    rules, day = Rules(definition), date.fromisoformat(today)
    flagged = defaultdict(list)
    for problem in rules.problems(answers, day):
        name, cause = problem.split(": ", 1)
        if "read-only" not in cause:  # JavaRosa keeps such an answer too, and has no review to send it to.
            flagged[name].append(next((kind for kind in ("constraint", "required") if kind in cause), cause))
    return {name: answer for name, answer in rules.follow(answers, day, [])[0].items() if name in rules.names}, flagged


def _comparable(answers):
    """JavaRosa submits text, with midnight after a calculated date. We store JSON, which has no infinity."""

    def read(word):
        return (
            float(word)
            if re.fullmatch(r"-?([0-9.]+([eE][-+]?[0-9]+)?|Infinity)", word) and word.count(".") < 2
            else word
        )

    texts = {name: str(answer).replace("T00:00:00.000Z", "") for name, answer in answers.items() if answer != ""}
    words = {name: [read(word) for word in text.split(" ")] for name, text in texts.items()}
    return {name: answer for name, answer in words.items() if answer not in ([math.inf], [-math.inf])}


def _unlike(ours, theirs):
    return {name: (ours.get(name), theirs.get(name)) for name in ours | theirs if ours.get(name) != theirs.get(name)}
