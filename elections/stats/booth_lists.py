"""Booth lists: reading them, and the file in which one is kept.

A list has the columns state, seat, segment, booth, name and electors, and `votes_PARTY` for any past votes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from elections.stats.checks import without_postal_votes
from elections.stats.layouts import BOOTHS, INDEPENDENT, MOST_PEOPLE, NOTA, SEAT_KEY, Matches
from elections.stats.parties import party_mark
from foundation import packing
from foundation.errors import InputError
from foundation.tables.layout import Column, Layout, Source, plain
from foundation.tables.not_data import kind_of
from foundation.tables.notes import note
from foundation.tables.origin import file_of
from foundation.tables.reading import headings, read_table, refuse

VOTES = "votes_"
PLACE = [*SEAT_KEY, "segment"]
TEXT = [*PLACE, "booth", "name"]
# From labels to their parties' names. Those of the second list, which may be no party at all, only if they are known.
Settle = Callable[[Iterable[str], Collection[str]], Mapping[str, str]]


def _only_sure(labels: Iterable[str], unsure: Collection[str]) -> dict[str, str]:
    return {label: label for label in labels if label not in unsure}


def read(
    source: Source,
    settle: Settle = _only_sure,
    matches: Matches = None,
    progress: Callable[[float], None] | None = None,
    layout: Layout = BOOTHS,
) -> pd.DataFrame:
    """A further column counts as past votes if it is headed `votes_` and any party, or by a party that is known."""
    names = headings(source, layout, matches)
    ours = layout.match(names, matches).values()
    labels = {
        name: name[len(VOTES) :] if name.lower().startswith(VOTES) else name
        for name in sorted(names)
        if name not in ours
    }
    always = {plain(party): party for party in (INDEPENDENT, NOTA, "OTHER", "OTHERS")}
    parties = settle(labels.values(), [name for name, label in labels.items() if name == label])
    votes: dict[str, str] = {}
    for name, label in labels.items():
        if not (party := parties.get(label) or always.get(plain(party_mark(label)))):
            continue
        party = party_mark(party)
        if kind := kind_of(party):
            note(source.name, f"the column “{name}” is left out as {kind}")
        elif votes.setdefault(VOTES + party, name) != name:
            cause = f"holds the votes of {party}, and so does “{votes[VOTES + party]}”. Add them up in one column"
            raise InputError(cause, file=source.name, column=name)
    columns = [Column(name, "number", required=False, minimum=0, maximum=MOST_PEOPLE, people=True) for name in votes]
    layout = replace(layout, columns=(*layout.columns, *columns))
    return without_postal_votes(read_table(source, layout, {**(matches or {}), **votes}, progress))


def check(frame: pd.DataFrame) -> pd.DataFrame:
    cause = "this booth is listed twice. If numbers restart in each segment of a seat, add a “segment” column"
    refuse(frame, frame.duplicated([*PLACE, "booth"]), "booth", cause)
    given = frame.segment != ""
    if given.any() and not given.all():
        mixed = ~given & given.groupby([frame.state, frame.seat]).transform("any")
        refuse(frame, mixed, "segment", "is empty, though other rows of this seat have one")
    return frame


def parties_of(frame: pd.DataFrame) -> list[str]:
    return [name.removeprefix(VOTES) for name in frame if name.startswith(VOTES)]


def with_parties(frame: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """With each column of votes under its party's name. Two that are one party's are added up."""
    if all(label == name for label, name in names.items()):
        return frame
    votes: dict[str, pd.Series] = {}
    for label, name in names.items():
        own = frame[VOTES + label]
        votes[VOTES + name] = votes[VOTES + name].add(own, fill_value=0) if VOTES + name in votes else own
    return frame.drop(columns=[VOTES + label for label in names]).assign(**votes)


def updated(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """One state's list, with the segments that `new` covers replaced. A list without segments covers its whole seat."""
    whole = (old.seat.isin(new.seat) & (old.segment == "")) | old.seat.isin(new.seat[new.segment == ""])
    part = pd.MultiIndex.from_frame(old[PLACE]).isin(pd.MultiIndex.from_frame(new[PLACE]).unique())
    kept = old[~(whole | part)]
    return pd.concat([kept, new], ignore_index=True) if len(kept) else new


def pack(frame: pd.DataFrame) -> bytes:
    parties = [party for party in parties_of(frame) if frame[VOTES + party].notna().any()]
    numbers = frame.reindex(columns=["electors", *(VOTES + party for party in parties)]).astype(float)
    return packing.pack(booths=pd.concat([frame.reindex(columns=TEXT, fill_value="").astype(str), numbers], axis=1))


def unpack(data: bytes) -> pd.DataFrame:
    return packing.unpack(data)["booths"]


def empty() -> pd.DataFrame:
    return pd.DataFrame(columns=TEXT, dtype=str).assign(electors=np.nan)


def joined(lists: list[pd.DataFrame]) -> pd.DataFrame:
    """Several files' lists as one. A booth in two of them is refused."""
    if len(lists) == 1:
        return lists[0]
    frame = pd.concat(lists, keys=range(len(lists)))
    for place, row in frame.index[frame.duplicated([*PLACE, "booth"])][:1]:
        raise InputError("this booth is in an earlier file too", file=file_of(lists[place]), row=row, column="booth")
    return frame.reset_index(drop=True)
