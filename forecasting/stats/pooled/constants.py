"""The constants of the prior, as fitted to past elections by benchmarks/pooled_fit.py."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("constants.json")


@dataclass(frozen=True)
class Constants:
    sources: dict[str, float]  # the fraction of each that is inherited
    lifts: dict[str, float]  # added to the log of a candidate's strength
    own: dict[str, dict[str, float]]  # added to the log of the standard deviation of a candidate's own effect
    reshaping: dict[str, float]
    climate: dict[str, float]
    effects: dict[str, list[float]]


@cache
def fitted() -> Constants:
    return Constants(**json.loads(FILE.read_text("utf-8")))


def combine(terms: dict[str, np.ndarray], constants: dict[str, float]) -> np.ndarray:
    return np.array([constants[name] for name in terms]) @ np.array(list(terms.values()), float)
