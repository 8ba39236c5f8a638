"""Each seat's ballot paper, reissued whenever what a respondent would see has changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import OuterRef, Subquery

from elections.models import Candidate, Seat
from elections.stats.layouts import INDEPENDENT, NOTA
from foundation.models import NoneOption
from foundation.tables.layout import plain
from surveys.models import BallotPaper, Lettering, Symbol

Line = dict[str, Any]
_WHO = ("serial", "name", "party")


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
    """What each seat's paper would show today, with `symbol` as a symbol's id or None."""
    studies = {seat.pk: seat.study_id for seat in seats}
    named = Symbol.objects.filter(study__in=set(studies.values())).values_list("study", "name", "pk")
    symbols = {(study, plain(name)): pk for study, name, pk in named}
    by_seat = lettered_candidates(studies)
    for seat, lines in by_seat.items():
        for line in lines:
            name = line["symbol"] or ("" if line["party"] == INDEPENDENT else line["party"])
            line["symbol"] = symbols.get((studies[seat], plain(name)))
    return by_seat


def lettered_candidates(seat_ids: Collection[int]) -> dict[int, list[Line]]:
    """Each seat's candidates in ballot order, and any line for choosing nobody, with local names and symbols' names."""
    by_seat: dict[int, list[Line]] = defaultdict(list)
    offered, candidates = {}, Candidate.objects.filter(seat__in=seat_ids)
    for seat, option, serial, name, party in candidates.values_list(
        "seat", "seat__study__none_option", "serial", "name", "party__name"
    ):
        offered[seat] = NoneOption(option)
        by_seat[seat].append({"serial": serial, "name": name, "party": party})
    lettering: dict[tuple, dict[int, tuple[str, str]]] = defaultdict(dict)
    rows = Lettering.objects.filter(seat__in=seat_ids).values_list("seat", *_WHO, "local_name", "symbol")
    for seat, serial, name, party, local_name, symbol in rows:
        lettering[seat, name, party][serial] = local_name, symbol
    for seat, lines in by_seat.items():
        _offer_nobody(lines, offered[seat])
        namesakes = defaultdict(list)
        for line in lines:
            namesakes[seat, line["name"], line["party"]].append(line)
        for who, alike in namesakes.items():
            known = lettering[who]
            # Lettering follows a candidate to a new serial. Between namesakes who have moved, it cannot choose.
            if len(known) == len(alike) == 1:
                known = {alike[0]["serial"]: next(iter(known.values()))}
            sure = known.keys() == {line["serial"] for line in alike}
            for line in alike:
                line["local_name"], line["symbol"] = known[line["serial"]] if sure else ("", "")
    return dict(by_seat)


def _offer_nobody(lines: list[Line], option: NoneOption) -> None:
    """The study's custom decides whether there is such a line. The list of candidates may say where it stands."""
    listed = next((line for line in lines if line["party"] == NOTA), None)
    if listed is None:
        if option != NoneOption.ABSENT:
            lines.append({"serial": lines[-1]["serial"] + 1, "name": option.label, "party": NOTA})
    elif option == NoneOption.ABSENT:
        lines.remove(listed)
    elif option == NoneOption.BLANK:
        listed["name"] = option.label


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
