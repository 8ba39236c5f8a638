"""A run, state by state and seat by seat."""

from typing import Any

from django.http import Http404, HttpResponse

from forecasting.runs.lines import CandidateLine, SeatLine, line
from forecasting.runs.report import Report
from forecasting.runs.views import READERS, report_of, run_page
from foundation.access import StudyRequest, page
from foundation.charts.colours import OTHERS
from foundation.charts.intervals import Interval, intervals
from foundation.charts.svg import Chart
from foundation.models import Study
from foundation.responses import paged
from foundation.tables.layout import plain

CHARTED = 6


@page(*READERS)
def seats(request: StudyRequest, study: Study, run_id: int) -> HttpResponse:
    report = report_of(request, run_id)
    state = next((each for each in report.states if each.state == request.GET.get("state")), None)
    wanted = plain(request.GET.get("find", ""))
    listed = [
        seat
        for seat in _seats(report)
        if (not state or seat.state == state.state) and wanted in plain(f"{seat.name} {seat.candidate}")
    ]
    if request.GET.get("order") == "close":
        listed.sort(key=lambda seat: seat.first or 0)
    context: dict[str, Any] = {"page": paged(request, listed, 100), "state": state}
    if state:
        shares = [(each.party, each.share, each.share_low, each.share_high, each.colour) for each in state.parties]
        context["chart"] = _vote_chart(shares)
    return run_page(request, "seats", report, **context)


@page(*READERS)
def seat(request: StudyRequest, study: Study, run_id: int, place: int) -> HttpResponse:
    report = report_of(request, run_id)
    if place >= len(report.run.seats):
        raise Http404
    chosen = _seats(report)[place]
    candidates = [
        line(CandidateLine, each, colour=report.colours.get(each.party, OTHERS))
        for each in report.run.candidates
        if (each.state, each.seat) == (chosen.state, chosen.seat)
    ]
    candidates.sort(key=lambda each: (-each.expected, -each.share))
    chart = _vote_chart([(each.party, each.share, each.low, each.high, each.colour) for each in candidates])
    return run_page(request, "seat", report, seat=chosen, candidates=candidates, chart=chart)


def _seats(report: Report) -> list[SeatLine]:
    # A district's winners are listed with the largest first.
    won = {(each.state, each.seat): each.party for each in (report.score.actual.seats[::-1] if report.score else ())}
    return [
        line(
            SeatLine,
            seat,
            place=place,
            colour=report.colours.get(seat.party, OTHERS),
            won=won.get((seat.state, seat.seat), ""),
        )
        for place, seat in enumerate(report.run.seats)
    ]


def _vote_chart(shares: list[tuple[str, float, float, float, str]]) -> Chart:
    largest = sorted(shares, key=lambda each: -each[1])[:CHARTED]
    return intervals("Share of the vote", [Interval(*each) for each in largest], number="{:.0%}")
