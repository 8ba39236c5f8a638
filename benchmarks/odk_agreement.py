"""Compare our evaluators with ODK's own on the WHO verbal autopsy form, over random answers.

    npm install --prefix FOLDER @getodk/xforms-engine@0.22.0 jsdom@24
    python -m benchmarks.odk_agreement FOLDER [--interviews 100] [--seed 1] [--form XLSFORM]

Both engines get the same answers. Some are left blank or break their constraint, and some are changed afterwards. At
the end of each interview every question is compared: is it asked, and does its answer meet its constraint?
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from pyxform.xls2xform import convert

from foundation.tables.layout import Source
from surveys.questionnaires.compiling import compile_form
from surveys.questionnaires.validation import Rules

DRIVER = Path(__file__).parent / "peers" / "odk_agreement.mjs"
INTERVIEWS_A_PROCESS = 20  # ODK's engine does not free a finished interview, and 200 exhaust Node's memory.


def drive(modules: Path, task: dict) -> list[dict]:
    command = ["node", "--experimental-detect-module", "--no-warnings", str(DRIVER), str(modules.resolve())]
    in_utc = os.environ | {"TZ": "UTC"}
    done = subprocess.run(command, input=json.dumps(task).encode(), stdout=subprocess.PIPE, check=True, env=in_utc)
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("modules", type=Path)
    parser.add_argument("--interviews", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--form", type=Path)
    options = parser.parse_args()
    path = options.form or Path(os.environ["POSTPOLL_REFERENCE_DATA"]) / "xlsforms" / "whova_form.xlsx"
    definition = compile_form(Source.from_path(path)).definition
    task = {"definition": definition, "xform": convert(path).xform}
    interviews = []
    for done in range(0, options.interviews, INTERVIEWS_A_PROCESS):
        count = min(INTERVIEWS_A_PROCESS, options.interviews - done)
        interviews += drive(options.modules, task | {"count": count, "seed": options.seed * 100_003 + done})

    rules = Rules(definition)
    questions = [q for q in definition["questions"] if q["type"] not in ("group", "calculate")]
    shown, stored = {q["name"] for q in questions}, {q["name"] for q in questions if q["type"] != "note"}
    differences: Counter[tuple[str, str]] = Counter()
    times_asked: Counter[str] = Counter()
    for interview in interviews:
        odk, phone, answers = interview["odk"], interview["phone"], interview["answers"]
        today = date.fromisoformat(interview["today"])
        asked = {rule.name for rule in rules.follow(answers, today, [])[1]}
        broken = {line.split(":")[0] for line in rules.problems(answers, today, complete=False)}
        times_asked.update(odk["asked"])
        for check, names in {
            "phone, skip logic": set(phone["asked"]) ^ (shown & set(odk["asked"])),
            "server, skip logic": asked ^ (stored & set(odk["asked"])),
            "phone, constraints": set(phone["broken"]) ^ set(odk["broken"]),
            "server, constraints": broken ^ set(odk["broken"]),
        }.items():
            differences.update((check, name) for name in names)

    count, given = len(interviews), sum(interview["given"] for interview in interviews)
    varied = sum(0 < times_asked[name] < count for name in shown)
    never = sum(times_asked[name] == 0 for name in shown)
    print(f"{count} interviews, {given:,} answers, {count * len(shown):,} decisions to ask or skip")
    print(f"{len(shown)} questions: {varied} were both asked and skipped, {never} were never asked")
    print(f"{sum(len(interview['odk']['broken']) for interview in interviews):,} answers broke a constraint")
    print(f"Differences from ODK: {differences.total()}")
    for (check, name), times in differences.most_common(20):
        print(f"  {check}: {name}, {times} times")
    for engine in ("Postpoll", "ODK"):
        opening, answering = (sum(each["milliseconds"][engine][part] for each in interviews) for part in (0, 1))
        print(f"{engine}: {opening / count:.1f} ms of CPU to open the form, {answering / given:.2f} ms an answer")
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
