"""Counting day: the result, and every run scored against it."""

from collections import Counter

import pandas as pd

from elections import tasks
from elections.importers.base import listed
from elections.importers.results import ResultsImporter
from elections.models import Seat, Status
from elections.stats.continuity import found_by_name
from elections.stats.count import WINNERS, tied, winners
from forecasting.models import Result, Run, Score
from forecasting.stats.scoring import score
from foundation import audit
from foundation.models import Job, Study
from foundation.tables.layout import Source
from foundation.tables.reading import refuse
from foundation.uploads.importer import Preview
from surveys.estimates.official import save_result


def save_results(study: Study, frame: pd.DataFrame) -> None:
    """`frame` is in the history layout, and replaces any result saved before."""
    won = winners(frame).astype(object)
    Result.objects.update_or_create(study=study, defaults={"winners": won.where(won.notna(), None).to_dict("records")})
    save_result(study, frame)
    _score_runs(study)


@tasks.score_again.performed_by
def score_again(job: Job) -> None:
    if Result.objects.filter(study=job.study).exists():
        with job.saving():
            _score_runs(job.study)


def _score_runs(study: Study) -> None:
    Score.objects.filter(run__study=study).delete()
    for run in Run.objects.filter(study=study).defer("draws", "seats", "extras").iterator(1):
        score_run(run)


def score_run(run: Run) -> None:
    result = Result.objects.filter(study=run.study_id).first()
    if result is None or run.example:
        return
    cancelled = Seat.objects.filter(study=run.study_id, status=Status.CANCELLED).names()
    declared = pd.DataFrame(result.winners, columns=WINNERS).assign(seats=1).fillna({"candidate": ""})
    if scored := score(run.summary, run.candidates, declared, cancelled):
        Score.objects.create(run=run, figures=scored[0], actual=scored[1])


class ResultImporter(ResultsImporter):
    title = "The result"
    help = "Each candidate's votes at this election. A part of the seats will do: upload again as more are declared."

    def read(self, sources: list[Source]) -> pd.DataFrame:
        frame = super().read(sources)
        refuse(frame, tied(frame), "votes", "two candidates tie for this seat. Give the winner one vote more")
        return self.in_study(self._renumbered(frame)) if self.states else frame

    def _renumbered(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Sources number a state's seats differently, as when a part of it has become a territory."""
        keys = list(zip(frame.state, frame.seat, strict=True))
        theirs = dict(zip(keys, frame["name"], strict=True))
        ours = self.study.seats.names()
        moved = found_by_name(theirs, ours)
        if not moved:
            return frame
        taken = Counter(moved.get(key, key) for key in theirs)
        refuse(frame, [taken[moved.get(key, key)] > 1 for key in keys], "seat", "clashes with another of that name")
        found = listed(f"{theirs[key]} as {' '.join(own)}" for key, own in moved.items())
        self.warnings.append(f"Found by name, since the file numbers them differently: {found}.")
        states, seats = zip(*(moved.get(key, key) for key in keys), strict=True)
        return frame.assign(state=list(states), seat=list(seats))

    def preview(self, content: pd.DataFrame) -> Preview:
        won = winners(content).party.value_counts()
        facts = [f"{won.sum():,} seats declared.", f"Runs to score: {self.study.runs.count():,}."]
        return Preview.of(won.rename("seats").reset_index(), facts, self.warnings)

    def save(self, content: pd.DataFrame) -> str:
        save_results(self.study, content)
        audit.record(self.study, self.user, "Uploaded the result")
        return self.study.url("runs")
