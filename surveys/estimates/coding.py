"""A wave's votes, places, census categories and answers as items, with replicate weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from sampling.models import Person, Wave
from surveys import snapshots
from surveys.estimates.questions import question_items
from surveys.estimates.respondents import Respondents
from surveys.questionnaires.categories import mappings
from surveys.questionnaires.reading import Reader
from surveys.stats.items import Item, ballots, categorical

REPLICATES = 200
FEWEST_REPLICATES = 50
MOST_WEIGHTS = 20_000_000


def replicate_count(interviews: int) -> int:
    """Fewer beyond 100,000 interviews, so that the weights stay small enough for a page to load."""
    return int(np.clip(MOST_WEIGHTS // interviews, FEWEST_REPLICATES, REPLICATES))


def items_of(found: Respondents) -> dict[str, Item]:
    return {item.name: item for item in _items(found) if (item.codes >= 0).any()}


def _items(found: Respondents) -> Iterator[Item]:
    wave, people = found.snapshot.wave, found.people
    yield ballots("vote", "Vote", people["party"], found.weighted.weights * found.voting)
    if wave.revisits:
        yield from _switching(wave.revisits, found)
    yield found.states
    yield categorical("phase", "Phase", people["phase"])
    for mapping in mappings(wave):
        if mapping.question and mapping.variable in found.categories:
            label = f"{mapping.variable.capitalize()} (census groups)"
            listed = wave.study.census.filter(variable=mapping.variable).order_by("pk")
            groups = {category: category for category in listed.values_list("category", flat=True)}
            item = categorical(f"census_{mapping.variable}", label, found.categories[mapping.variable], groups)
            yield replace(item, secret=mapping.question["secret"], source=mapping.question["name"])
    if wave.kind == Wave.Kind.POST_POLL:
        yield categorical("voted", "Says they voted", people["voted"], {"True": "Yes", "False": "No"})
    if wave.kind == Wave.Kind.POST_POLL and wave.study.inked:
        yield categorical("ink", "Ink mark", people["ink"], {"yes": "Visible", "no": "Not visible", "": "Not shown"})
    yield from question_items(Reader(wave, people))


def _switching(before: Wave, found: Respondents) -> Iterator[Item]:
    """For a panel: each person's earlier choice, and whether it changed."""
    earlier = dict(Person.objects.filter(booth__wave=found.snapshot.wave).values_list("pk", "earlier"))
    answered = snapshots.read(snapshots.take(before), answers=False)
    chose = answered[answered["person"] > 0].set_index("person")["party"]
    then, now = found.people["person"].map(earlier).map(chose).fillna(""), found.people["party"]
    yield ballots("earlier_vote", f"Choice in {before}", then)
    switched = pd.Series(np.where(then == now, "no", "yes")).where((then != "") & (now != ""))
    item = categorical("switched", f"Changed their choice since {before}", switched, {"yes": "Changed", "no": "Stayed"})
    yield replace(item, secret=True, of_voters=True)
