"""Uploading an XLSForm."""

from collections.abc import Iterator
from typing import Any

from django import forms

from foundation.tables.layout import Source
from foundation.uploads.importer import PREVIEW_ROWS, Importer, Preview
from sampling.models import Wave
from surveys.questionnaires.compiling import Compiled, compile_form
from surveys.questionnaires.describing import summary
from surveys.questionnaires.findings import MOST_SHOWN
from surveys.questionnaires.versions import publish


class QuestionnaireImporter(Importer):
    title = "Questionnaire"
    help = (
        "An XLSForm, as .xlsx, .xls or .ods. It becomes the wave’s next version, which phones fetch when they next "
        "have signal. Leave out consent, “did you vote”, the ink mark and the ballot: the app asks those itself."
    )

    def fields(self) -> dict[str, forms.Field]:
        return {"wave": forms.TypedChoiceField(choices=self.study.waves.values_list("pk", "name"), coerce=int)}

    @property
    def wave(self) -> Wave:
        return self.study.waves.get(pk=self.options["wave"])

    def read(self, sources: list[Source]) -> tuple[Source, Compiled]:
        return sources[0], compile_form(sources[0])

    def preview(self, content: tuple[Source, Compiled]) -> Preview:
        definition, latest = content[1].definition, self.wave.forms.last()
        changes = list(_changes(latest.definition, definition)) if latest else []
        rows = [
            [str(question["row"]), question["name"], question["type"], question["label"][0]]
            for question in definition["questions"]
            if "label" in question
        ]
        facts = [f"{definition['title']}, for {self.wave}.", summary(definition)]
        warnings = (changes + content[1].warnings)[:MOST_SHOWN]
        return Preview(facts, warnings, ["Row", "Name", "Type", "Label"], rows[:PREVIEW_ROWS])

    def save(self, content: tuple[Source, Compiled]) -> str:
        return self.study.url("questionnaire", publish(self.wave, *content).pk)


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """What would weaken secrecy, or make the two versions' answers hard to analyse together."""
    questions = {question["name"]: question for question in new["questions"]}
    dropped = []
    for before in old["questions"]:
        name = before["name"]
        if before["type"] in ("group", "note"):
            continue
        if not (after := questions.get(name)):
            dropped.append(name)
        elif before.get("secret") and not after.get("secret"):
            yield f"{name} was secret, and would now be stored in clear."
        elif before["type"] != after["type"]:
            yield f"{name} changes from {before['type']} to {after['type']}. A new name would keep the answers apart."
        elif "list" in before:
            codes = {choice["label"][0]: choice["name"] for choice in old["lists"][before["list"]]}
            now = {choice["label"][0]: choice["name"] for choice in new["lists"][after["list"]]}
            if moved := [label for label, code in now.items() if codes.get(label, code) != code]:
                yield f"In {name}, “{moved[0]}” has a new code, so old and new answers will not add up."
    if dropped:
        yield f"No longer asked, though earlier answers are kept: {', '.join(dropped)[:500]}."
