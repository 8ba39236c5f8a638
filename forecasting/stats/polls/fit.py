"""What a poll model gives back."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from forecasting.stats.simulation import Simulation
from foundation.charts.svg import Chart


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[Any]]

    def __str__(self) -> str:
        return f"{self.title}\n{pd.DataFrame(self.rows, columns=self.columns).to_string(index=False)}"


@dataclass(frozen=True)
class Fit:
    """The simulation, and the model's own account of it. `leans` are each pollster's, by party."""

    simulation: Simulation
    polls: int
    efficiency: float = 1.0
    leans: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)


def percent(shares: np.ndarray) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def points(changes: np.ndarray) -> list[str]:
    return [f"{round(100 * change, 1) + 0:+.1f}" for change in changes]
