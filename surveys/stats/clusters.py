"""The units that sampling error follows: the first stage at which chance chose anything."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse


@dataclass(frozen=True)
class Clusters:
    of_row: np.ndarray  # each respondent's cluster, counted from 0
    strata: np.ndarray  # each cluster's stratum, counted from 0

    @classmethod
    def nested(cls, strata: ArrayLike, units: ArrayLike) -> "Clusters":
        """From each respondent's stratum, and a unit that need be unique only within it."""
        stratum, unit = (pd.factorize(pd.Series(keys))[0] for keys in (strata, units))
        of_row = pd.factorize(stratum * (unit.max(initial=0) + 1) + unit)[0]
        return cls(of_row, stratum[np.unique(of_row, return_index=True)[1]])

    @classmethod
    def of_survey(cls, people: pd.DataFrame) -> "Clusters":
        """Seats within states; but a seat that was `certain` to be drawn is a stratum, and its booths are clusters.

        Where that would leave a cluster alone in its stratum, the state's clusters form one stratum, which errs on
        the wide side. A state with one seat in the sample falls back on its booths.
        """
        seat = people.groupby(["state", "seat"], sort=False, observed=True).ngroup()
        booth = people.groupby(["state", "seat", "booth"], sort=False, observed=True).ngroup()
        state = pd.Series(pd.factorize(people["state"])[0], people.index)
        certain = people["certain"] | (seat.groupby(state).transform("nunique") == 1)
        unit = booth.where(certain, -1 - seat)
        stratum = seat.where(certain, -1 - state)
        lonely = (unit.groupby(stratum).transform("nunique") == 1).groupby(state).transform("any")
        return cls.nested(stratum.mask(lonely, -1 - state), unit)

    @property
    def sizes(self) -> np.ndarray:
        """For each cluster, how many clusters its stratum has."""
        return np.bincount(self.strata)[self.strata]

    def degrees_of_freedom(self, rows: np.ndarray) -> int:
        """Clusters less strata, counting only those that hold some of `rows`."""
        present = np.bincount(self.of_row[rows], minlength=len(self.strata)) > 0
        return int(present.sum()) - len(np.unique(self.strata[present]))

    def bootstrap(self, replicates: int, rng: np.random.Generator) -> np.ndarray:
        """Rao-Wu multipliers [clusters, replicates]: n - 1 draws from a stratum of n, each counting n / (n - 1)."""
        multipliers = np.ones((len(self.strata), replicates))
        for members in pd.Series(self.strata).groupby(self.strata).indices.values():
            if (size := len(members)) > 1:
                draws = rng.multinomial(size - 1, np.full(size, 1 / size), replicates)
                multipliers[members] = draws.T * size / (size - 1)
        return multipliers


def membership(groups: np.ndarray, count: int, times: np.ndarray | float = 1.0) -> sparse.csc_array:
    """The matrix [groups, rows] that sums rows by group, each multiplied by `times`. A row in group -1 is left out."""
    inside = groups >= 0
    starts = np.concatenate([[0], np.cumsum(inside)])
    return sparse.csc_array((np.broadcast_to(times, len(groups))[inside], groups[inside], starts), (count, len(groups)))
