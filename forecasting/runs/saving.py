"""Storing a model's outcome as a run."""

from base64 import b64encode
from typing import Any

from forecasting.models import Run
from forecasting.scoring import score_run
from forecasting.stats.outcome import Outcome
from foundation.models import Study

HEADLINE_SIDES = 6


def save_run(study: Study, outcome: Outcome, **fields: Any) -> Run:
    """`fields` are the run's own: at least model, name, settings, seed and inputs_hash."""
    kept = ("name", "colour", "seats", "low", "high", "majority")
    run = Run.objects.create(
        study=study,
        headline=[{key: side[key] for key in kept} for side in outcome.summary["sides"][:HEADLINE_SIDES]],
        summary=outcome.summary,
        seats=outcome.seats,
        candidates=outcome.candidates,
        draws=b64encode(outcome.draws.to_bytes()).decode(),
        **fields,
    )
    score_run(run)
    return run
