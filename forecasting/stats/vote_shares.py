"""Shares of the vote over many seats, with their ranges."""

import numpy as np
import pandas as pd

from elections.stats.layouts import SEAT_KEY
from forecasting.stats.simulation import Simulation


class VoteShares:
    """Seats count by their `turnout` in votes or, failing that, their electors or, failing that, equally."""

    def __init__(self, candidates: pd.DataFrame, simulation: Simulation) -> None:
        size = candidates.get("turnout", candidates.get("electors", pd.Series(1.0, candidates.index))).astype(float)
        size = size.where(size > 0).fillna(size[size > 0].median()).fillna(1)
        # The swing model's shares need not add up to 1.
        total = candidates.groupby(SEAT_KEY).share.transform("sum")
        self.scale = (size / total).where(total > 0, 0).to_numpy()
        self.candidates = candidates.assign(votes=candidates.share * self.scale)
        self.rows = simulation.rows
        self.errors = simulation.shares - simulation.shares.mean(axis=1, keepdims=True)

    def candidate_ranges(self) -> np.ndarray:
        """[candidates, 2]. Those who were not simulated have their expected share at both ends."""
        ranges = np.repeat(self.candidates.share.to_numpy(float)[:, None], 2, axis=1)
        ranges[self.rows] += _ends(self.errors)
        return ranges.clip(0, 1)

    def by(self, keys: list[str], within: str = "") -> dict[tuple[str, ...], dict[str, float]]:
        """Each group's share of all votes, or of those in the same `within`."""
        groups = self.candidates.groupby(keys)
        votes = groups.votes.sum()
        totals = votes.groupby(within).transform("sum") if within else pd.Series(votes.sum(), votes.index)
        totals = totals.clip(lower=1e-9).to_numpy()
        shares, sd, ends = votes.to_numpy() / totals, np.zeros(len(votes)), np.zeros((len(votes), 2))
        group = groups.ngroup().to_numpy()[self.rows]
        scale = (self.scale[self.rows] / totals[group]).astype(np.float32)
        varying = np.unique(group)
        errors = np.array([scale[group == each] @ self.errors[group == each] for each in varying])
        sd[varying], ends[varying] = errors.std(axis=1), _ends(errors)
        figures = np.column_stack([shares, sd, (shares[:, None] + ends).clip(0, 1)]).round(4).tolist()
        names = votes.index.to_frame().itertuples(index=False, name=None)
        labels = ("share", "share_sd", "share_low", "share_high")
        return {name: dict(zip(labels, row, strict=True)) for name, row in zip(names, figures, strict=True)}


def _ends(draws: np.ndarray) -> np.ndarray:
    tail = draws.shape[1] // 20
    return np.sort(draws, axis=1)[:, [tail, -1 - tail]]
