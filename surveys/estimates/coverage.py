"""How much of each state's sample has been surveyed so far."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elections.models import Status
from foundation.frames import frame
from sampling.models import SampledBooth, Wave

SURVEYED = 0.5  # of a phase's booths in a state


@dataclass(frozen=True)
class Coverage:
    partial_states: list[str]  # those with a phase that is in the sample but has not been surveyed
    factors: np.ndarray  # for each respondent, to stand in for the booths of their phase that have no interview


def coverage(wave: Wave, people: pd.DataFrame) -> Coverage:
    polled = wave.booths.filter(status=SampledBooth.Status.ACTIVE).exclude(booth__status=Status.CANCELLED)
    booths = frame(
        polled.exclude(booth__seat__status=Status.CANCELLED),
        "pk",
        state="booth__seat__state",
        phase="booth__seat__phase__number",
    ).set_index("pk")
    reached = pd.Series(booths.index.isin(people["sampled_booth"]), booths.index)
    share = reached.groupby([booths["state"], booths["phase"]]).transform("mean")
    partial = booths["state"][(share < SURVEYED) & booths["state"].isin(people["state"].unique())]
    factors = 1 / people["sampled_booth"].map(share).fillna(1).clip(lower=SURVEYED)
    return Coverage(sorted(partial.unique()), factors.to_numpy(float))
