"""How much of each state's sample has been surveyed so far."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elections.models import Status
from foundation.frames import frame
from sampling.models import SampledBooth, Wave

SURVEYED = 0.5  # of a phase's booths in a state
PHASE = ["state", "phase"]


@dataclass(frozen=True)
class Coverage:
    partial_states: list[str]  # those with a phase still to be surveyed
    surveyed_parts: list[tuple[str, str]]  # the seats of their other phases
    factors: np.ndarray  # for each respondent, to stand in for the booths of their phase that have no interview


def coverage(wave: Wave, people: pd.DataFrame) -> Coverage:
    polled = wave.study.seats.polling()
    seats = frame(polled, state="state__name", seat="number", phase="phase__number").set_index(["state", "seat"])
    in_use = wave.booths.filter(status=SampledBooth.Status.ACTIVE, booth__seat__in=polled)
    booths = frame(
        in_use.exclude(booth__status=Status.CANCELLED),
        "pk",
        state="booth__seat__state__name",
        seat="booth__seat__number",
    )
    booths = booths.join(seats, on=["state", "seat"]).assign(reached=booths["pk"].isin(people["sampled_booth"]))
    booths["share"] = booths.groupby(PHASE)["reached"].transform("mean")

    # A later phase may have no booths yet. The draw says whether it will; without one, assume that it will.
    drawn = [(draw.state.name, seat) for draw in wave.draws.select_related("state") for seat in draw.sample.seats]
    later = seats["phase"] > booths["phase"][booths["reached"]].max()
    coming = seats[seats.index.isin(drawn) if drawn else later & (wave.kind != Wave.Kind.PRE_ELECTION)].reset_index()
    waiting = (_phases(coming) | _phases(booths)) - _phases(booths[booths["share"] >= SURVEYED])
    partial = {state for state, _ in waiting} & set(people["state"].unique())
    parts = [key for key, phase in seats["phase"].items() if key[0] in partial and (key[0], phase) not in waiting]
    shares = people["sampled_booth"].map(booths.set_index("pk")["share"]).astype(float).fillna(1)
    return Coverage(sorted(partial), parts, 1 / shares.clip(lower=SURVEYED).to_numpy())


def _phases(rows: pd.DataFrame) -> set[tuple[str, int]]:
    return set(rows[PHASE].drop_duplicates().itertuples(index=False, name=None))
