"""From the lines of the ballot papers to today's candidates."""

from collections import Counter, defaultdict
from operator import itemgetter
from typing import Any

import pandas as pd

from elections.models import Candidate
from elections.stats.layouts import INDEPENDENT, SEAT_KEY
from foundation.frames import frame
from sampling.models import Wave
from surveys.models import BallotPaper


def paper_lines(wave: Wave) -> pd.DataFrame:
    """For each line of each ballot paper: its party, and the same candidate's serial on today's list."""
    today = defaultdict(list)
    standing = Candidate.objects.filter(seat__study=wave.study)
    for seat, serial, name, party in standing.values_list("seat", "serial", "name", "party__name"):
        today[seat].append({"serial": serial, "name": name, "party": party})
    papers = BallotPaper.objects.filter(seat__study=wave.study).order_by("pk").values_list("pk", "seat", "lines")
    rows = [
        (paper, line["serial"], line["party"], vote)
        for paper, seat, lines in papers
        for line, vote in zip(lines, _serials_today(lines, today[seat]), strict=True)
    ]
    return pd.DataFrame(rows, columns=["paper", "serial", "party", "vote"]).astype({"paper": int, "serial": "Int64"})


def _serials_today(paper: list[dict[str, Any]], today: list[Any]) -> list[int | None]:
    """Serials shift and names are corrected, so match on the fullest description that is unique on both lists."""
    found: list[int | None] = [None] * len(paper)
    for fields in (("serial", "name", "party"), ("name", "party"), ("party",), ("name",)):
        if None not in found:
            break
        describe = itemgetter(*fields)
        then, now = (Counter(map(describe, lines)) for lines in (paper, today))
        serials = {describe(candidate): candidate["serial"] for candidate in today}
        for place, line in enumerate(paper):
            if found[place] is None and (key := describe(line)) not in ("", INDEPENDENT) and then[key] == now[key] == 1:
                found[place] = serials[key]
    return found


def votes_today(wave: Wave, interviews: pd.DataFrame, lines: pd.DataFrame) -> pd.Series:
    """The serial on today's list of each vote in a stored snapshot.

    Release 0.1.0 did not store the paper and its serial. Its votes stay with the same serial and party, or else follow
    a party that has one candidate.
    """
    marks = interviews.reindex(columns=["paper", "serial"]).astype("Int64")
    marked = marks.merge(lines, how="left").vote.astype("Int64")
    if marks.paper.notna().all():
        return marked
    standing = Candidate.objects.filter(seat__study=wave.study)
    today = frame(standing, "serial", party="party__name", state="seat__state__name", seat="seat__number").astype(
        {"serial": "Int64"}
    )
    votes = interviews[[*SEAT_KEY, "party", "vote"]]
    same = votes.merge(today.assign(vote=today.serial), how="left").serial
    sole = votes.merge(today[today.party != INDEPENDENT].drop_duplicates([*SEAT_KEY, "party"], keep=False), how="left")
    return marked.where(marks.paper.notna(), same.fillna(sole.serial))
