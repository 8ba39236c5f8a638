"""Time raking with re-raked replicates, beside PyPI's svy and R's survey.

    python -m benchmarks.weighting [--svy PYTHON_WITH_SVY] [--rscript RSCRIPT_WITH_SURVEY] [--rows 40000]

Each tool gets the same simulated file, already in memory: 30 states, five margins. It draws 200 bootstrap replicates,
rakes the sample and every replicate by state, and gives national vote shares with standard errors.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.repeating import three_times
from surveys.stats.clusters import Clusters
from surveys.stats.estimators import shares
from surveys.stats.variance import Replicated
from surveys.stats.weighting import Weighting, weigh

PEERS = Path(__file__).parent / "peers"
STATES = 30
MARGINS = {
    "sex": [0.51, 0.49],
    "age": [0.19, 0.26, 0.22, 0.15, 0.18],
    "religion": [0.70, 0.14, 0.06, 0.05, 0.05],
    "caste": [0.18, 0.09, 0.43, 0.30],
    "locality": [0.67, 0.33],
}


def simulate(rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Clusters of 25, in which every category is over- or under-represented by about a quarter."""
    cluster = np.arange(rows) // 25
    state = cluster % STATES
    people = pd.DataFrame({"state": [f"S{each}" for each in state], "psu": cluster})
    people["weight"] = rng.lognormal(0, 0.3, cluster.max() + 1)[cluster]
    census = []
    for name, truth in MARGINS.items():
        found = truth * rng.lognormal(0, 0.25, (STATES, len(truth)))
        edges = (found / found.sum(axis=1, keepdims=True)).cumsum(axis=1)[state]
        people[name] = [f"{name}{each}" for each in (rng.random((rows, 1)) > edges).sum(axis=1)]
        census += [(f"S{s}", name, f"{name}{c}", share) for s in range(STATES) for c, share in enumerate(truth)]
    leanings = rng.dirichlet([1.6, 1.2, 0.6, 0.4, 0.2], cluster.max() + 1).cumsum(axis=1)[cluster]
    people["vote"] = np.array(list("ABCDE"))[(rng.random((rows, 1)) > leanings).sum(axis=1)]
    return people, pd.DataFrame(census, columns=["state", "variable", "category", "share"])


def ours(people: pd.DataFrame, census: pd.DataFrame, options: Weighting) -> dict[str, float]:
    def estimate():
        clusters = Clusters.nested(people["state"], people["psu"])
        multipliers = clusters.bootstrap(200, np.random.default_rng(1))
        variance = Replicated.raking(weigh(people, census, options), clusters, multipliers)
        return shares(variance, pd.factorize(people["vote"], sort=True)[0], np.zeros(len(people), int), (1, 5))

    found, times = three_times(estimate)
    wall, cpu = min(times)
    return {"seconds": wall, "cpu": cpu, "share": found.values[0, 0], "error": found.errors[0, 0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--svy")
    parser.add_argument("--rscript")
    parser.add_argument("--rows", type=int, default=40_000)
    given = parser.parse_args()
    people, census = simulate(given.rows, np.random.default_rng(7))
    results = {
        "Postpoll, default bounds": ours(people, census, Weighting()),
        "Postpoll, no bounds": ours(people, census, Weighting(None)),
    }
    with tempfile.TemporaryDirectory() as folder:
        people.to_csv(Path(folder, "people.csv"), index=False)
        census.to_csv(Path(folder, "census.csv"), index=False)
        for program, script in ((given.svy, "weighting_svy.py"), (given.rscript, "weighting_survey.R")):
            if program:
                results |= json.loads(subprocess.check_output([program, PEERS / script, folder]))
    table = pd.DataFrame(results).T
    print(table.assign(times_ours=table["seconds"] / table["seconds"].iloc[0]).round(5).to_string())


if __name__ == "__main__":
    main()
