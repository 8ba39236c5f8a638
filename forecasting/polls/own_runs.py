"""The study's own runs and result, in the scorecard's terms."""

from collections import Counter
from datetime import date

import pandas as pd
from django.db.models import Q, Sum

from elections.stats.count import ALL_BUT_DECLARED
from elections.stats.totals import SEATS, VOTES
from forecasting.models import PollFolder, Result, Run
from forecasting.stats.polls.scorecard import MOST_SEATS
from foundation.models import Study
from surveys.models import OfficialVotes

LATEST_RUNS = 200


def own_predictions(folder: PollFolder, election_day: date) -> pd.DataFrame:
    """The folder's forecasts and, if it is about the study's own election, the study's projections.

    A poll forecast dates from its latest poll. A projection made after the vote counts as of election day.
    """
    wanted = Q(poll_folder=folder)
    if not folder.example and not folder.files.filter(kind="results").exists():
        wanted |= Q(kind=Run.Kind.SURVEY)
    runs = Run.objects.filter(wanted, study=folder.study).only("name", "created_at", "day", "settings", "summary")
    rows = []
    for place, run in enumerate(list(runs[:LATEST_RUNS])[::-1]):
        made = run.day or run.created_at.astimezone(folder.study.zone).date()
        who = f"Ours: {run.name}", pd.Timestamp(min(made, election_day)) + pd.Timedelta(seconds=place)
        for each in run.summary.parties:
            rows += [
                (*who, "vote model", VOTES, each.name, each.share, each.share_low, each.share_high),
                (*who, "seat model", SEATS, each.name, each.seats, each.low, each.high),
                (*who, "seat model", MOST_SEATS, each.name, each.largest, float("nan"), float("nan")),
            ]
    return pd.DataFrame(rows, columns=["predictor", "time", "kind", "measure", "party", "value", "low", "high"])


def own_result(study: Study) -> pd.DataFrame | None:
    """None until every seat is declared, since part of a count says nothing of totals."""
    result = Result.objects.filter(study=study).first()
    if result is None or len(result.winners) < ALL_BUT_DECLARED * study.seats.polling().count():
        return None
    votes = dict(OfficialVotes.objects.filter(study=study).values_list("party").annotate(Sum("votes")))
    seats, cast = Counter(winner["party"] for winner in result.winners), sum(votes.values())
    rows = [(SEATS, party, seats[party]) for party in {**votes, **seats}]
    rows += [(VOTES, party, count / cast) for party, count in votes.items() if cast]
    return pd.DataFrame(rows, columns=["measure", "party", "value"])
