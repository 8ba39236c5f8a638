"""A candidate's own effect, on a grid, so that its tails can be as heavy as real upsets make them."""

import numpy as np

GRID = np.sinh(np.linspace(-2.3, 2.3, 47))
QUANTILES = 256
UPSETS = 0.12
UPSET_SD = 1.9
ORDINARY_SD = 0.8


def _log_chances() -> np.ndarray:
    density = (1 - UPSETS) * np.exp(-0.5 * (GRID / ORDINARY_SD) ** 2) / ORDINARY_SD
    density += UPSETS * np.exp(-0.5 * (GRID / UPSET_SD) ** 2) / UPSET_SD
    return np.log(density * np.gradient(GRID))


class OwnEffects:
    """The posterior of each own effect e, where votes ~ Poisson(rate exp(e)).

    With a free constant per seat in the rate this is the multinomial likelihood (Baker 1994).
    """

    def __init__(self, sd: np.ndarray, votes: np.ndarray) -> None:
        self.values = sd[:, None] * GRID
        self.factors = np.exp(self.values)
        self._log_chances = _log_chances() + votes[:, None] * self.values

    def chances(self, rate: np.ndarray) -> np.ndarray:
        """[candidates, grid]"""
        log_chances = self._log_chances - rate[:, None] * self.factors
        chances = np.exp(np.maximum(log_chances - log_chances.max(axis=1, keepdims=True), -30))
        return chances / chances.sum(axis=1, keepdims=True)

    def quantiles(self, rate: np.ndarray) -> np.ndarray:
        """[candidates, QUANTILES] equally likely values."""
        chances = self.chances(rate)
        row = np.arange(len(rate))[:, None]
        below = np.pad(chances.cumsum(axis=1), ((0, 0), (1, 0)))
        padded = np.pad(self.values, ((0, 0), (1, 1)), mode="edge")
        edges = (padded[:, 1:] + padded[:, :-1]) / 2
        # Adding the row's number lets one interpolation serve every row.
        return np.interp(2 * row + (np.arange(QUANTILES) + 0.5) / QUANTILES, (2 * row + below).ravel(), edges.ravel())
