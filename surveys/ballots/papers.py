"""Each seat's ballot paper, reissued whenever what a respondent would see has changed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import OuterRef, Subquery

from elections.models import Candidate, Seat
from foundation.tables.layout import plain
from surveys.models import BallotPaper, Lettering, Symbol

Line = dict[str, Any]


def current_papers(seats: Iterable[Seat]) -> dict[int, BallotPaper]:
    """By seat id. A seat without candidates has no paper."""
    wanted = line_ups(seats)
    latest = _latest(wanted)
    new = [
        BallotPaper(seat_id=seat, number=latest[seat].number + 1 if seat in latest else 1, lines=lines)
        for seat, lines in wanted.items()
        if seat not in latest or latest[seat].lines != lines
    ]
    if not new:
        return latest
    # Two phones may ask at once. The database keeps one paper of each number, and both get that one.
    BallotPaper.objects.bulk_create(new, ignore_conflicts=True)
    return _latest(wanted)


def line_ups(seats: Iterable[Seat]) -> dict[int, list[Line]]:
    """What each seat's paper would show today: its candidates in ballot order, and NOTA."""
    studies = {seat.pk: seat.study_id for seat in seats}
    named = Symbol.objects.filter(study__in=set(studies.values())).values_list("study", "name", "pk")
    symbols = {(study, plain(name)): pk for study, name, pk in named}
    lettering = lettering_by_seat(studies)
    line_up: dict[int, list[Line]] = defaultdict(list)
    for line in Candidate.objects.filter(seat__in=studies).values("seat", "serial", "name", "party"):
        line_up[line.pop("seat")].append(dict(line))  # type: ignore[misc]
    for seat, lines in line_up.items():
        if all(line["party"] != "NOTA" for line in lines):
            lines.append({"serial": lines[-1]["serial"] + 1, "name": "None of the above", "party": "NOTA"})
        for line, (local_name, symbol) in zip(lines, lettered(lines, lettering[seat]), strict=True):
            symbol = symbol or ("" if line["party"] == "IND" else line["party"])
            line.update(local_name=local_name, symbol=symbols.get((studies[seat], plain(symbol))))
    return dict(line_up)


def lettering_by_seat(seats: Iterable[int]) -> dict[int, list[tuple]]:
    by_seat = defaultdict(list)
    for seat, *row in Lettering.objects.filter(seat__in=seats).values_list(
        "seat", "name", "party", "serial", "local_name", "symbol"
    ):
        by_seat[seat].append(tuple(row))
    return by_seat


def lettered(lines: list[Line], lettering: list[tuple]) -> list[tuple[str, str]]:
    """Each line's local name and symbol name. They follow a candidate who moves, unless there are namesakes."""
    then: dict[tuple, dict[int, tuple[str, str]]] = defaultdict(dict)
    now = defaultdict(set)
    for name, party, serial, local_name, symbol in lettering:
        then[name, party][serial] = local_name, symbol
    for line in lines:
        now[line["name"], line["party"]].add(line["serial"])
    found = []
    for line in lines:
        known, serials = then[line["name"], line["party"]], now[line["name"], line["party"]]
        if len(known) == len(serials) == 1:
            found.extend(known.values())
        else:
            found.append(known[line["serial"]] if known.keys() == serials else ("", ""))
    return found


def for_phone(papers: Iterable[BallotPaper]) -> dict[int, list[Line]]:
    """Each paper's lines, by its id, with `symbol` as a data URL or "", and `symbol_name`."""
    papers = list(papers)
    used = Symbol.objects.filter(pk__in={line.get("symbol") for paper in papers for line in paper.lines})
    pictures = {symbol.pk: {"symbol": symbol.data_url, "symbol_name": symbol.name} for symbol in used}
    blank = {"symbol": "", "symbol_name": ""}
    return {paper.pk: [line | pictures.get(line.get("symbol"), blank) for line in paper.lines] for paper in papers}


def _latest(seats: Iterable[int]) -> dict[int, BallotPaper]:
    newest = BallotPaper.objects.filter(seat=OuterRef("seat")).order_by("-number").values("number")[:1]
    return {paper.seat_id: paper for paper in BallotPaper.objects.filter(seat__in=seats, number=Subquery(newest))}
