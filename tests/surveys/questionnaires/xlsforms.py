"""Small XLSForms for tests, and the phone's JavaScript run under Node."""

import json
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from foundation.tables.layout import Source
from foundation.tables.writing import xlsx_bytes
from surveys.questionnaires.compiling import compile_form

PHONE = Path(__file__).parents[3] / "surveys/static/surveys/phone"
CHOICES = [
    {"list_name": name, "name": code, "label": code.title()}
    for name, codes in {"yes_no": ["yes", "no"], "party": ["red", "blue", "green", "none"]}.items()
    for code in codes
]


def ask(kind, name, **cells):
    return {"type": kind, "name": name, "label": f"{name.title()}?", **cells}


def xlsform(*survey, choices=CHOICES):
    """As Markdown, which is read without starting a process."""
    lines = []
    for sheet, rows in {"survey": survey, "choices": choices}.items():
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        table = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
        lines += [f"| {sheet} |", *("| | " + " | ".join(cells) + " |" for cells in table)]
    return Source("form.md", "\n".join(lines).encode())


def workbook(*survey, choices=CHOICES):
    return Source("form.xlsx", xlsx_bytes({"survey": pd.DataFrame(survey), "choices": pd.DataFrame(choices)}))


def definition(*survey, **sheets):
    return compile_form(xlsform(*survey, **sheets)).definition


def on_phone(body, data=None):
    """What the JavaScript function `body` returns, given `data`, `Form`, `evaluate`, `asText` and `readSlipCode`."""
    if not shutil.which("node"):
        pytest.skip("Node is not on the PATH")
    modules = {"Form": "form.js", "evaluate, asText": "expressions.js", "readSlipCode": "slip-code.js"}
    script = "".join(f'import {{ {names} }} from "{(PHONE / file).as_uri()}";' for names, file in modules.items())
    script += 'import { readFileSync } from "node:fs";'
    script += f"console.log(JSON.stringify(((data) => {{ {body} }})(JSON.parse(readFileSync(0)))));"
    command = ["node", "--experimental-detect-module", "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(data).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)
