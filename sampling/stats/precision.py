"""Sample size and margin of error for a share near one half, the hardest to measure."""

from math import ceil, sqrt
from statistics import NormalDist

# How alike the votes in one booth are, within a seat. Real booths in Uttar Pradesh give 0.14 to 0.22 by party.
BOOTH_CORRELATION = 0.2


def design_effect(interviews_per_booth: float, correlation: float = BOOTH_CORRELATION) -> float:
    """Kish's 1 + (m - 1) * rho: how many clustered interviews are worth one independent interview."""
    return 1 + (interviews_per_booth - 1) * correlation


def sample_size(margin: float, confidence: float = 0.95, effect: float = 1) -> int:
    """n = (z / 2e)^2 times the design effect, rounded up."""
    return ceil((_z(confidence) / (2 * margin)) ** 2 * effect)


def margin_of_error(interviews: float, confidence: float = 0.95, effect: float = 1) -> float:
    """e = z / 2 * sqrt(design effect / n)."""
    return _z(confidence) / 2 * sqrt(effect / interviews)


def _z(confidence: float) -> float:
    """To three decimals, as tables print it, so that a calculation by hand gives the same size."""
    return round(NormalDist().inv_cdf((1 + confidence) / 2), 3)
