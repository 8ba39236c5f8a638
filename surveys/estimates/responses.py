"""What a projection takes from the fieldwork."""

import pandas as pd

from sampling.models import Wave
from surveys.estimates.respondents import PAST_VOTE, prepare
from surveys.models import Snapshot


def model_inputs(snapshot: Snapshot) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """A project folder's `responses`, weighted but not yet raked, and the census that applies to them.

    `responses.attrs["notes"]` says what was left undone. Rows are sorted by content, so their order tells nothing.
    """
    found = prepare(snapshot)
    raked_on = [name for name in found.categories if name in set(found.census["variable"])]
    responses = found.people[["state", "seat", "booth", "ink", "vote", "weight"]].join(found.categories[raked_on])
    if f"q_{PAST_VOTE}" in found.people:
        responses[PAST_VOTE] = found.people[f"q_{PAST_VOTE}"].fillna("").astype(str)
    if snapshot.wave.kind != Wave.Kind.POST_POLL:
        responses["ink"] = "yes"
    if snapshot.wave.kind == Wave.Kind.PRE_ELECTION:
        responses["turnout"] = found.chances
    responses = responses.sort_values(list(responses), ignore_index=True)
    responses.attrs["notes"] = found.notes
    return responses, found.census.reset_index(drop=True) if len(found.census) else None
