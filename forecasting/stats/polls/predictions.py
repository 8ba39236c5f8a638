"""Readers for what the scorecard compares: forecasts and odds, and what happened."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from elections.stats.layouts import Matches
from forecasting.stats.polls.layouts import ACTUAL, PREDICTIONS
from foundation.tables.layout import Source, plain
from foundation.tables.not_data import Kind, kind_of
from foundation.tables.reading import leave_out, read_table, refuse

VOTES, SEATS = "votes", "seats"
MEASURES = dict.fromkeys(("vote", "votes", "votepct", "voteshare", "share"), VOTES) | {"seat": SEATS, "seats": SEATS}
NUMBER = r"(\d+(?:[.,]\d+)?)"


def read_predictions(source: Source, matches: Matches = None) -> pd.DataFrame:
    """predictor, kind, time, measure, party, value, low, high. Votes, chances and odds become fractions."""
    frame = read_table(source, PREDICTIONS, matches)
    frame = parties_only(frame.assign(measure=measures(frame)))
    frame["time"] = frame.date + time_of_day(source, matches).reindex(frame.index, fill_value=pd.Timedelta(0))

    quoted = frame.odds != ""
    implied = frame.odds.map(implied_chance).astype(float)
    refuse(frame, quoted & implied.isna(), "odds", "must be like 9/2, evens, or a decimal above 1 such as 5.5")
    refuse(frame, quoted & frame.measure.isin([VOTES, SEATS]), "odds", "belong to a question such as “most seats”")
    refuse(frame, ~quoted & frame.value.isna(), "value", "is empty, and there are no odds")
    refuse(frame, (frame.low > frame.high) | (frame.low.isna() != frame.high.isna()), "low", "needs a high above it")
    shares = (frame.measure != SEATS) & ~quoted
    refuse(frame, shares & (frame.value > 100), "value", "is more than 100%")
    for column in ("value", "low", "high"):
        largest = frame[column].groupby([frame.predictor, frame.measure]).transform("max")
        frame[column] /= np.where(shares & (largest > 1), 100, 1)
    frame["value"] = frame.value.mask(quoted, implied)
    usual = np.where(quoted, "bookmaker", np.where(frame.measure == VOTES, "vote model", "seat model"))
    frame["kind"] = frame.kind.mask(frame.kind == "", usual)
    return frame.drop(columns=["date", "odds"])


def time_of_day(source: Source, matches: Matches) -> pd.Series:
    """Dates are read without their times, which here decide the day's last quote."""
    as_text = [replace(column, kind="text") if column.name == "date" else column for column in PREDICTIONS.columns]
    written = read_table(source, replace(PREDICTIONS, columns=as_text), matches).date
    clock = written.str.extract(r"(?i)(\d{1,2}):(\d\d)(?::(\d\d))?[.\d\s]*([ap]m)?")
    hours, minutes, seconds = (clock[part].astype(float).fillna(0) for part in range(3))
    hours = hours.mask(clock[3].notna(), hours % 12 + 12 * clock[3].fillna("").str.lower().eq("pm"))
    return pd.to_timedelta(3600 * hours + 60 * minutes + seconds, unit="s")


def implied_chance(odds: str) -> float:
    """Odds of a/b imply b / (a + b), and decimal odds of d imply 1 / d. NaN if they are neither."""
    if plain(odds) in ("evens", "even", "evs"):
        return 0.5
    if written := re.fullmatch(rf"{NUMBER}(?: ?(?:/|to) ?{NUMBER})?", odds):
        first, second = (float((part or "nan").replace(",", ".")) for part in written.groups())
        if first > 0 and second > 0:
            return second / (first + second)
        if first > 1 and not written[2]:
            return 1 / first
    return np.nan


def read_actual(source: Source, matches: Matches = None) -> pd.DataFrame:
    """measure, party, value. Votes may be counts, or percentages that need not list the others."""
    frame = read_table(source, ACTUAL, matches)
    frame = parties_only(frame.assign(measure=measures(frame)))
    refuse(
        frame, frame.assign(party=frame.party.map(plain)).duplicated(["measure", "party"]), "party", "is listed twice"
    )
    total = frame.groupby("measure").value.transform("sum")
    question = ~frame.measure.isin([VOTES, SEATS])
    refuse(
        frame,
        question & ((total != 1) | ~frame.value.isin([0, 1])),
        "value",
        "must be 1 for one answer and 0 for the rest, unless the measure is votes or seats",
    )
    refuse(frame, total == 0, "value", "adds up to nothing")
    whole = np.where(total <= 1.02, np.maximum(total, 1), np.maximum(total, 100))
    frame["value"] /= np.where(frame.measure == VOTES, whole, 1)
    return frame


def measures(frame: pd.DataFrame) -> pd.Series:
    return frame.measure.map(
        lambda name: MEASURES.get(plain(name), " ".join(name.casefold().replace("_", " ").split()))
    )


def parties_only(frame: pd.DataFrame) -> pd.DataFrame:
    """Without totals and the like among votes and seats. Blank votes are part of the whole, and a question is free."""
    counts = [party for party in frame.party.unique() if kind_of(party) not in (None, Kind.BLANK)]
    found = frame.measure.isin([VOTES, SEATS]) & frame.party.isin(counts)
    return leave_out(frame, found, "party", "a count that is no party's")
