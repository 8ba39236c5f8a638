"""The kinds of file that a poll folder takes."""

from dataclasses import dataclass, replace

from elections.stats import layouts as election
from elections.stats.published import RESULTS
from elections.stats.totals import ACTUAL
from forecasting.stats.polls import layouts
from foundation.tables.layout import Column, Layout

PARTY_COLUMNS = [
    Column(name, "number", required=False, help="One column for each party, headed by its name", example=example)
    for name, example in (("Party A", "41.5"), ("Party B", "37"))
]


@dataclass(frozen=True)
class Kind:
    """`several`: a further file adds to those before it, and does not replace them."""

    title: str
    help: str
    layout: Layout
    several: bool = False


KINDS = {
    "polls": Kind(
        "Polls",
        "A row for each poll, or for its part in one state or voter group, and a column for each party: percentages or "
        "counts. Leave a figure blank if the poll did not report it.",
        replace(layouts.POLLS, columns=[*layouts.POLLS.columns, *PARTY_COLUMNS]),
        several=True,
    ),
    "results": Kind(
        "Past results",
        "One or more earlier elections. Without this file, the study's own previous result and candidates are used.",
        RESULTS,
    ),
    "districts": Kind(
        "Districts",
        "For list rules, the seats that each district fills. For polls by voter group, add a column for each group, "
        "headed by its name, with its part of the seat's voters.",
        layouts.DISTRICTS,
    ),
    "candidates": Kind("Candidates", "Who is standing, if that has changed since last time.", election.CANDIDATES),
    "crosswalk": Kind("Crosswalk", "If seats were redrawn. It needs the candidates too.", election.CROSSWALK),
    "economy": Kind("Economy", "For the ensemble: a row a year, with whichever indicators you have.", layouts.ECONOMY),
    "predictions": Kind(
        "Predictions and odds",
        "For the scorecard: other forecasters' votes, seats or chances, and bookmakers' odds.",
        layouts.PREDICTIONS,
        several=True,
    ),
    "actual": Kind(
        "What happened",
        "For the scorecard: each party's votes and seats. Without this file, the study's own result is used.",
        ACTUAL,
    ),
}
