"""Storing a model's outcome as a run."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from forecasting.models import Run
from forecasting.runs.today import Today
from forecasting.scoring import score_run
from forecasting.stats.outcome import Outcome
from forecasting.stats.records import Extras, Headline, Summary
from foundation.charts.colours import party_colours
from foundation.models import Study

HEADLINE_SIDES = 6
NO_EXTRAS = Extras()


def save_run(
    study: Study, outcome: Outcome, extras: Extras = NO_EXTRAS, own_waves: Iterable[int] = (), **fields: Any
) -> Run:
    """`fields` are the run's own: at least house, model, name, settings, seed and inputs_hash."""
    summary = _in_settled_colours(outcome.summary, Run(study=study, **fields))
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


def _in_settled_colours(summary: Summary, run: Run) -> Summary:
    """An automatic colour follows from a name, so a party that has been renamed takes its own from the run before."""
    before = Run.objects.light().filter(house=run.house).first()
    if before is None:
        return summary
    party = Today(before).party
    settled = {party(each.name): each.colour for each in before.summary.parties}
    colours = party_colours((name for side in summary.sides for name in side.members), settled)
    return replace(
        summary,
        parties=[replace(each, colour=colours.get(each.name, each.colour)) for each in summary.parties],
        sides=[replace(each, colour=colours[each.members[0]]) for each in summary.sides],
    )
