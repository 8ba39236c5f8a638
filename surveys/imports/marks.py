"""An imported row's vote and ink mark. A message is stored in the database, so none quotes a vote."""

from collections import defaultdict

import pandas as pd

from foundation.models import Study
from foundation.tables.layout import plain
from foundation.tables.reading import refuse
from sampling.models import Wave
from surveys.ballots.papers import current_papers
from surveys.models import BallotPaper, Ink

YES, NO = ("yes", "y", "1", "true", "हाँ", "हां"), ("no", "n", "0", "false", "नहीं")
SILENT = ("", "na", "n/a", "refused", "declined", "no answer", "cannot say", "don't know", "did not vote")
VOTED = {plain(word): said for words, said in ((YES, True), (NO, False), (SILENT[:-1], None)) for word in words}
INK = {
    plain(word): ink.value
    for words, ink in (
        ((*YES, "visible"), Ink.VISIBLE),
        ((*NO, "not visible", SILENT[-1]), Ink.NOT_VISIBLE),
        ((*SILENT[:-1], "not shown"), Ink.NOT_SHOWN),
    )
    for word in words
}


def read(study: Study, rows: pd.DataFrame, kind: str, warnings: list[str]) -> pd.DataFrame:
    """Adds `paper` and `serial`, and puts `voted` and `ink` in Postpoll's terms."""
    papers = current_papers(study.seats.filter(pk__in=rows["seat_id"].unique().tolist()))
    refuse(rows, ~rows["seat_id"].isin(papers), "seat", "this seat has no candidates yet")
    lines = {seat: _lines(paper) for seat, paper in papers.items()}
    marks = rows["vote"].map(lambda mark: _folded(mark.removesuffix(".0").lstrip("0") or mark))
    meant = pd.Series(
        [lines[seat].get(mark, ()) for seat, mark in zip(rows["seat_id"], marks, strict=True)], rows.index
    )
    matches, given = meant.map(len), ~marks.isin(map(plain, SILENT))
    refuse(rows, given & (matches == 0), "vote", "is not a serial, party or candidate on this seat's ballot")
    refuse(rows, matches > 1, "vote", "fits more than one candidate in this seat. Give the serial on the ballot")
    serials = meant.map(lambda found: next(iter(found), None)).astype("Int64")

    voted, ink = rows["voted"].map(_folded), rows["ink"].map(_folded)
    refuse(rows, ~voted.isin(VOTED), "voted", "must be yes, no or blank")
    refuse(rows, ~ink.isin(INK), "ink", "must be yes, no or blank")
    if kind == Wave.Kind.POST_POLL and (ink == "").all():
        warnings.append("The file records no ink marks, so everyone who gave a vote will count as having voted.")
        ink = ink.mask(serials.notna() & ~voted.isin(NO), "yes")
    return rows.drop(columns="vote").assign(
        paper=rows["seat_id"].map(lambda seat: papers[seat].pk),
        serial=serials,
        voted=pd.Series([VOTED[said] for said in voted], rows.index, object),
        ink=ink.map(INK),
    )


def _folded(cell: str) -> str:
    """Signs count in a number: -1 is a common code for a refusal, and 1/2 is not 12."""
    return cell if plain(cell).isdecimal() else plain(cell)


def _lines(paper: BallotPaper) -> dict[str, set[int]]:
    """Each way of naming a candidate, and the serials that it could mean."""
    lines = defaultdict(set)
    for line in paper.lines:
        for name in filter(None, (str(line["serial"]), line["party"], line["name"])):
            lines[plain(name)].add(line["serial"])
    return lines
