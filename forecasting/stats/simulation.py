"""What every model ends in: simulated vote shares by seat and candidate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from elections.stats.layouts import SEAT_KEY


@dataclass(frozen=True)
class Simulation:
    """Many simulated elections.

    `candidates` has one row each, with a seat's rows adjacent: state, seat, serial, party, the expected `share`, and
    any of the optional columns. `rows` are the ascending positions of those simulated: at least one in each seat who
    can win it, with the hopeless left out. `shares` is float32, [len(rows), draws].
    """

    candidates: pd.DataFrame
    rows: np.ndarray
    shares: np.ndarray
    notes: tuple[str, ...] = ()

    @cached_property
    def simulated(self) -> pd.DataFrame:
        """The candidates that the rows of `shares` stand for."""
        return self.candidates.iloc[self.rows].reset_index(drop=True)

    @cached_property
    def seats(self) -> list[slice]:
        """Each seat's rows of `shares`."""
        starts = np.flatnonzero(~self.simulated.duplicated(SEAT_KEY)).tolist()
        return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(self.rows)], strict=True)]
