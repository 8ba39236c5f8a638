"""The Tables page, who switched, and the book of tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from elections.colours import colours_of
from elections.names import Names
from foundation.access import DESK, Menu, StudyRequest, page
from foundation.charts.colours import PALETTE, party_colours
from foundation.charts.intervals import Interval, intervals
from foundation.charts.svg import Chart
from foundation.jobs.queue import enqueue
from foundation.jobs.rebuilding import Rebuildable
from foundation.models import Study
from foundation.responses import attachment
from foundation.stored_files import Lost
from foundation.tables.writing import csv_bytes
from surveys.estimates.book import as_frame, build
from surveys.estimates.forms import TableForm
from surveys.estimates.storage import VOTES, coded_of
from surveys.estimates.subjects import Subject
from surveys.estimates.views import wave_context
from surveys.models import Analysis
from surveys.stats.tables import Figure, Table, tabulate
from surveys.stored_files import book_file

MOST_CHARTS = 4


def table_of(analysis: Analysis, item: str, by: str = "", state: str = "", phase: str = "") -> Table:
    state = state and Names(analysis.study).states.today(state)
    within = {name: answer for name, answer in (("state", state), ("phase", phase)) if answer}
    return tabulate(coded_of(analysis), item, by, within)


@page(*DESK, menu=Menu("Analysis", 20, "Tables"))
def tables(request: StudyRequest, study: Study) -> HttpResponseBase:
    context = wave_context(request, study)
    if analysis := context["analysis"]:
        context["form"] = form = TableForm(analysis, request.GET)
        if form.is_valid():
            table = table_of(analysis, **form.cleaned_data)
            if "csv" in request.GET:
                return _as_csv(table, context["changes"])
            context |= _shown(study, table, parties=form.cleaned_data["item"] in VOTES)
    return render(request, "surveys/estimates/tables.html", context)


@page(*DESK)
def switching(request: StudyRequest, study: Study) -> HttpResponse:
    context = wave_context(request, study)
    if (analysis := context["analysis"]) and "switched" in dict(analysis.items):
        changed = table_of(analysis, "switched")
        everyone = changed.columns[0]
        volatility = dict(zip(changed.answers, everyone.shares, strict=True)).get("Changed")
        context |= {"everyone": everyone, "volatility": volatility}
        context |= _shown(study, table_of(analysis, "vote", "earlier_vote"), parties=True)
    return render(request, "surveys/estimates/switching.html", context)


@page(*DESK)
def book(request: StudyRequest, study: Study, wave_id: int | None = None) -> HttpResponseBase:
    subject = Subject.of(study, wave_id)
    analysis, call, back = subject.analysis_or_404(), build.given(wave_id=wave_id), subject.page("tables")
    if request.method == "POST":
        return redirect(enqueue(study, call, "Making the book", user=request.user, destination=back))
    if not analysis.book:
        raise Http404
    try:
        return attachment("book-of-tables.xlsx", book_file(analysis).read())
    except Lost as lost:
        raise Rebuildable(lost, study, call, "Making the lost book again", back) from None


def _as_csv(table: Table, changes: list[str]) -> FileResponse:
    stale = [f"Out of date. Changed since it was weighted: {', '.join(changes)}."] if changes else []
    return attachment("table.csv", csv_bytes(as_frame(replace(table, notes=[*table.notes, *stale]))))


def _shown(study: Study, table: Table, parties: bool) -> dict[str, Any]:
    columns = [column for column in table.columns if not column.withheld]
    rows = [(answer, [column.shares[place] for column in columns]) for place, answer in enumerate(table.answers)]
    colours = _colours(study, table.answers) if parties else dict.fromkeys(table.answers, PALETTE[0])
    if len(columns) == 1:
        charts = [_chart(table.title, [(answer, figures[0], colours[answer]) for answer, figures in rows])]
    else:
        charts = [
            _chart(answer, [(column.label, f, colours[answer]) for column, f in zip(columns, figures, strict=True)])
            for answer, figures in sorted(rows, key=lambda row: -row[1][0].estimate)[:MOST_CHARTS]
        ]
    withheld = [column.label for column in table.columns if column.withheld]
    cells = [(answer, list(map(_cell, figures))) for answer, figures in rows]
    return {"table": table, "columns": columns, "rows": cells, "charts": charts, "withheld": withheld}


def _colours(study: Study, parties: Sequence[str]) -> dict[str, str]:
    return party_colours(parties, colours_of(study))


def _cell(figure: Figure) -> tuple[str, str]:
    if figure.low is None or figure.high is None:
        return f"{figure.estimate:.1%}", "range unknown"
    return f"{figure.estimate:.1%}", f"{100 * figure.low:.1f} to {100 * figure.high:.1f}"


def _chart(title: str, figures: list[tuple[str, "Figure", str]]) -> Chart:
    """A figure whose interval is unknown gets the whole range, not a confident dot."""
    ranges = [
        Interval(label, figure.estimate, figure.low or 0, 1 if figure.high is None else figure.high, colour)
        for label, figure, colour in figures
    ]
    return intervals(title, ranges, number="{:.0%}")
