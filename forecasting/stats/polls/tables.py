"""Readers for what a forecast needs beside its polls."""

from dataclasses import replace

import pandas as pd

from elections.stats.checks import check_candidates, note_summed_places, with_party_marks, without_sums
from elections.stats.layouts import INDEPENDENT, NOTA, SEAT_KEY, Matches
from forecasting.stats.polls.layouts import CANDIDATES, DISTRICTS, ECONOMY, OTHERS, RESULTS
from forecasting.stats.polls.polls import REST, figure_columns
from foundation.errors import InputError
from foundation.tables.layout import Column, Source, plain
from foundation.tables.not_data import Kind, kind_of
from foundation.tables.notes import note, quoted
from foundation.tables.reading import read_table, refuse


def read_results(source: Source, matches: Matches = None) -> pd.DataFrame:
    """One or more past elections. The year is 0 if the file does not give it."""
    results = keyed_by_seat(read_table(source, RESULTS, matches))
    refuse(results, results.year.isna() & results.year.notna().any(), "year", "is empty")
    results["year"] = results.year.fillna(0).astype(int)
    results["party"] = results.party.mask(results.party.map(plain).isin(REST), OTHERS)
    results["party"] = results.party.mask(with_party_marks(results).party == NOTA, NOTA)
    results = without_sums(results, ["year", *SEAT_KEY])
    note_blank_votes(results)
    note_summed_places(results, ["year"], "state")
    note_summed_places(results, ["year", "state"], "seat")
    again = results.duplicated(["year", *SEAT_KEY, "party", "candidate"]) & ~results.party.isin([INDEPENDENT, OTHERS])
    refuse(results, again, "party", "is in this seat twice in one election. Is the year or the seat missing?")
    return results


def read_candidates(source: Source, matches: Matches = None) -> pd.DataFrame:
    candidates = check_candidates(read_table(source, CANDIDATES, matches))
    note_blank_votes(candidates)
    return candidates


def blank_votes(parties: pd.Series) -> pd.Series:
    return parties.isin([party for party in parties.unique() if kind_of(party) is Kind.BLANK])


def note_blank_votes(frame: pd.DataFrame) -> None:
    if (blank := blank_votes(frame.party)).any():
        text = f"{quoted(frame.party[blank])} is read as blank votes, which count towards a threshold and win nothing"
        note(frame.attrs["file"], text, frame.index[blank].tolist())


def read_districts(source: Source, matches: Matches = None) -> pd.DataFrame:
    """Each district's number of seats, then each voter group's part of its voters, as a fraction."""
    groups = figure_columns(source, DISTRICTS, matches)
    columns = [*DISTRICTS.columns, *(Column(name, "number", minimum=0, maximum=100) for name in groups)]
    districts = keyed_by_seat(read_table(source, replace(DISTRICTS, columns=columns, keep_others=False), matches))
    refuse(districts, districts.duplicated(SEAT_KEY), "seat", "is listed twice")
    if groups:
        districts[groups] /= 100 if districts[groups].max(axis=1).median() > 1 else 1
        refuse(districts, districts[groups].max(axis=1) > 1, groups[0], "is a percentage among fractions")
    return districts.drop(columns="name").assign(seats=districts.seats.fillna(1).astype(int))


def read_economy(source: Source, matches: Matches = None) -> pd.DataFrame:
    economy = read_table(source, ECONOMY, matches)
    refuse(economy, economy.year.duplicated(), "year", "is listed twice")
    if economy.government.eq("").all() and economy.drop(columns=["year", "government"]).isna().all(axis=None):
        wanted = ", ".join(column.name for column in ECONOMY.columns[1:])
        raise InputError(f"needs at least one of {wanted}", file=source.name)
    return economy.sort_values("year")


def keyed_by_seat(frame: pd.DataFrame) -> pd.DataFrame:
    """A state with no seats named is one district."""
    frame["seat"] = frame.seat.mask(frame.seat == "", frame.state)
    return frame
