"""A wave's questions as items: one for each meaning that a question has had."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from surveys.questionnaires.meanings import NUMBERS, Choice, History, Meaning
from surveys.questionnaires.reading import Reader
from surveys.stats.items import Item, categorical, numeric, ticks

MOST_NOTED = 10  # choices


def question_items(reader: Reader) -> Iterator[Item]:
    """The latest meaning that anyone answered is `q_NAME`, and an earlier one `q_NAME@VERSION`."""
    for name, history in reader.histories.items():
        answered = set(np.unique(reader.versions(name)[reader.people[f"q_{name}"].notna().to_numpy()]).tolist())
        used = {meaning: among for meaning in history.meanings if (among := sorted(answered & meaning.asked.keys()))}
        for meaning, among in used.items():
            label = " ".join(meaning.question.get("label", [""])[0].split()) or name
            label += f" ({_versions(among)})" if len(used) > 1 else ""
            key = f"q_{name}" if among[-1] == max(map(max, used.values())) else f"q_{name}@{min(meaning.asked)}"
            for item in _items(reader, history, meaning, among, key, label):
                yield replace(item, secret=history.secret)


def question_of(item: Item) -> str:
    """The name of the question that an item tabulates, or "" if it is not a question's."""
    return item.name.removeprefix("q_").split("/")[0].split("@")[0] if item.name.startswith("q_") else ""


def _items(reader: Reader, history: History, meaning: Meaning, among: list[int], key: str, label: str) -> list[Item]:
    """One item, or one for each choice where several may be ticked. Text, dates and places give none."""
    kind, given = meaning.question["type"], reader.answers(history.name, among)
    if kind in NUMBERS:
        return [replace(numeric(key, label, given), source=history.name)]
    offered_in = {choice: sorted(choice.codes.keys() & set(among)) for choice in history.offered(among)}
    labels = _labels(offered_in)
    partial = {choice.key: _versions(versions) for choice, versions in offered_in.items() if versions != among}
    if kind == "select_one":
        noted = [f"“{labels[choice]}” in {versions}" for choice, versions in partial.items()]
        listed = "; ".join(noted[:MOST_NOTED]) + "; and others" * (len(noted) > MOST_NOTED)
        note = f"Some answers were offered only in some versions of the questionnaire: {listed}." if noted else ""
        return [replace(categorical(key, label, given, labels), source=history.name, note=note)]
    if kind == "select_multiple":
        notes = {choice: f"Only those interviewed on {each} were offered this." for choice, each in partial.items()}
        return [
            Item(f"{key}/{choice}", f"{label} {labels[choice]}", ("Yes", "No"), codes, note=notes.get(choice, ""))
            for choice, codes in ticks(given, reader.offered(history.name, among)).items()
        ]
    return []


def _labels(offered_in: dict[Choice, list[int]]) -> dict[str, str]:
    """Two meanings have one label where only a translation changed, so their versions tell them apart."""
    uses = Counter(choice.label for choice in offered_in)
    changed = {choice.label for choice in offered_in if uses[choice.label] > 1 and "@" in choice.key}
    return {
        choice.key: f"{choice.label} ({_versions(versions)})" if choice.label in changed else choice.label
        for choice, versions in offered_in.items()
    }


def _versions(numbers: Iterable[int]) -> str:
    texts = list(map(str, numbers))
    return f"{'versions' if len(texts) > 1 else 'version'} {', '.join(texts)}"
