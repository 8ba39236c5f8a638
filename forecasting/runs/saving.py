"""Storing a model's outcome as a run."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from forecasting.models import Run
from forecasting.scoring import score_run
from forecasting.stats.outcome import Outcome
from forecasting.stats.records import Extras, Headline
from foundation.models import Study

HEADLINE_SIDES = 6
NO_EXTRAS = Extras()


def save_run(
    study: Study, outcome: Outcome, extras: Extras = NO_EXTRAS, own_waves: Iterable[int] = (), **fields: Any
) -> Run:
    """`fields` are the run's own: at least model, name, settings, seed and inputs_hash."""
    summary = outcome.summary
    headline = [
        Headline(each.name, each.colour, each.seats, each.low, each.high, each.majority, each.members, summary.house)
        for each in summary.sides[:HEADLINE_SIDES]
    ]
    run = Run.objects.create(
        study=study,
        headline=headline,
        summary=summary,
        seats=outcome.seats,
        candidates=outcome.candidates,
        draws=b64encode(outcome.draws.to_bytes()).decode(),
        extras=extras,
        **fields,
    )
    run.own_waves.set(own_waves)
    score_run(run)
    return run
