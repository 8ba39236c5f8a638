"""Counting day: the result, and every run scored against it."""

from typing import Any

import pandas as pd

from elections.stats.layouts import HISTORY, read_history
from forecasting.models import Result, Run, Score
from forecasting.stats.scoring import score, winners
from foundation import audit
from foundation.models import Study
from foundation.tables.layout import Source, plain
from foundation.tables.reading import refuse
from foundation.uploads.importer import Importer, Preview
from surveys.estimates.official import save_result


def save_results(study: Study, frame: pd.DataFrame) -> None:
    """`frame` is in the history layout, and replaces any result saved before."""
    Result.objects.update_or_create(study=study, defaults={"winners": winners(frame)})
    save_result(study, frame)
    Score.objects.filter(run__study=study).delete()
    for run in Run.objects.filter(study=study).defer("draws", "seats", "extras").iterator(1):
        score_run(run)


def score_run(run: Run) -> None:
    result = Result.objects.filter(study=run.study_id).first()
    if result and (scored := score(run.summary, run.candidates, result.winners)):
        Score.objects.create(run=run, figures=scored[0], actual=scored[1])


class ResultImporter(Importer):
    title = "The result"
    help = "Each candidate's votes at this election. A part of the seats will do: upload again as more are declared."
    layout = HISTORY

    def read(self, sources: list[Source]) -> pd.DataFrame:
        frame = read_history(sources[0], self.matches)
        if seats := set(self.study.seats.values_list("state", "number")):
            spelling = {plain(state): state for state, _ in seats}
            frame["state"] = frame.state.map(plain).map(spelling)
            refuse(frame, frame.state.isna(), "state", "this study has no such state")
            known = pd.MultiIndex.from_frame(frame[["state", "seat"]]).isin(seats)
            refuse(frame, ~known, "seat", "this study has no such seat")
        return frame

    def preview(self, content: pd.DataFrame) -> Preview:
        won = pd.DataFrame(winners(content), columns=["party"]).party.value_counts()
        facts = [f"{won.sum():,} seats declared.", f"{self.study.runs.count():,} runs will be scored."]
        return Preview.of(won.rename("seats").reset_index(), facts)

    def save(self, content: Any) -> str:
        save_results(self.study, content)
        audit.record(self.study, self.user, "Uploaded the result")
        return self.study.url("runs")
