"""Project the exam's parliaments as their phases arrive, and print how wide the ranges are and how often they hold.

    python -m benchmarks.pooled_phases [--surveys 3] [--seed 1]

The surveys are simulated, with a hidden lean. Ranges are those of parties with 4% of the house, now or before.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
from msgspec import to_builtins

from benchmarks.exam_table import exam
from elections.stats.count import winners
from elections.stats.layouts import SEAT_KEY
from elections.stats.readers import read_history
from forecasting.stats.folder import read_folder
from forecasting.stats.projection import project
from forecasting.stats.scoring import MAIN_PARTY
from foundation.tables.layout import Source

STAGES = (0, 0.25, 0.5, 0.75, 1)  # each stage ends with the phase that brings this share of seats to the poll
DRAWS = 2_000


def ranges(folder: Path) -> Iterator[dict[str, float]]:
    inputs = read_folder(folder)
    results = Path(os.environ["POSTPOLL_REFERENCE_DATA"], "india", "results", f"{folder.name.split('-')[0]}.csv")
    won = winners(read_history(Source.from_path(results))).party.value_counts()
    phase = pd.to_numeric(inputs.candidates.groupby(SEAT_KEY).phase.first(), errors="coerce").fillna(1)
    response_phase = inputs.responses.join(phase, on=SEAT_KEY).phase
    for stage in STAGES:
        latest = phase.quantile(stage, interpolation="lower") if stage else 0
        arrived = inputs.responses[response_phase <= latest]
        summary = project(replace(inputs, responses=arrived, settings=replace(inputs.settings, draws=DRAWS))).summary
        listed = pd.DataFrame(to_builtins(summary.parties)).set_index("name")[["low", "high", "previous"]]
        parties = listed.join(won.rename("won"), how="outer").fillna(0)
        for party in parties[parties[["won", "previous"]].max(axis=1) >= MAIN_PARTY * len(phase)].itertuples():
            yield {
                "stage": stage,
                "seats polled %": 100 * (phase <= latest).mean(),
                "width, seats": party.high - party.low,
                "covered %": 100 * (party.low <= party.won <= party.high),
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--surveys", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        exam("parliament", "--designs=leaning", f"--surveys={args.surveys}", f"--seed={args.seed}", f"--write={folder}")
        found = pd.DataFrame([each for survey in sorted(Path(folder).iterdir()) for each in ranges(survey)])
    print(found.groupby("stage").mean().round(1).to_string())


if __name__ == "__main__":
    main()
