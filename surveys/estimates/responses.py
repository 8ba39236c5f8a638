"""What a projection takes from the fieldwork."""

from typing import Any, NamedTuple

import pandas as pd

from foundation.tables.layout import plain
from sampling.models import Wave
from surveys.estimates.methods import of_weights
from surveys.estimates.respondents import RESERVED, prepare
from surveys.models import Snapshot
from surveys.questionnaires.categories import PAST_VOTE, mappable_questions
from surveys.questionnaires.reading import Reader
from surveys.stats.voting import took_part


class ModelInputs(NamedTuple):
    responses: pd.DataFrame  # as in a project folder: weighted, but not yet raked
    census: pd.DataFrame | None  # the part that applies to them
    notes: list[str]  # what was left undone
    weighting: dict[str, str]  # for the methods statement


def model_inputs(snapshot: Snapshot, recall: str = PAST_VOTE) -> ModelInputs:
    """Rows are sorted by content, so their order tells nothing. `recall` names a further question about a past vote."""
    found = prepare(snapshot, answers=recall not in ("", PAST_VOTE))
    raked_on = [name for name in found.categories if name in set(found.census["variable"])]
    responses = found.people[["state", "seat", "booth", "ink", "vote", "weight"]].join(found.categories[raked_on])
    reader, questions = Reader(snapshot.wave, found.people), mappable_questions(snapshot.wave)
    for name in dict.fromkeys([PAST_VOTE, recall]):
        if name in questions and name in reader.histories and name not in (*RESERVED, *raked_on):
            responses[name] = _parties(reader, questions[name])
    responses["ink"] = took_part(found.people, snapshot.wave.study.inked)
    if snapshot.wave.kind != Wave.Kind.POST_POLL:
        responses["ink"] = "yes"
    if snapshot.wave.kind == Wave.Kind.PRE_ELECTION:
        responses["turnout"] = found.chances
    responses = responses.sort_values(list(responses), ignore_index=True)
    census = found.census.reset_index(drop=True) if len(found.census) else None
    return ModelInputs(responses, census, found.notes, of_weights(found) if len(responses) else {})


def _parties(reader: Reader, question: dict[str, Any]) -> pd.Series:
    """Each person's recalled party: the one that their choice's label or code names, or else just the label."""
    past = reader.wave.study.past_results.values_list("party__name", flat=True).distinct()
    parties, codes = {plain(party): party for party in past if plain(party)}, question["history"].own_codes()
    names = {
        key: parties.get(plain(label)) or parties.get(plain(codes[key])) or label
        for key, label in question["choices"].items()
    }
    given = reader.answers(question["name"], question["versions"])
    return given.map(names).fillna(given).fillna("").astype(str)
