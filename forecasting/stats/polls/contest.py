"""The election being forecast: its polls, who stands, and the elections before it. Every model starts here."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import pandas as pd

from elections.stats import series
from elections.stats.layouts import INDEPENDENT, NOTA, SEAT_KEY
from elections.stats.parties import blank_votes, the_rest
from elections.stats.published import leaders
from forecasting.stats.boundaries import join_safely, redraw
from forecasting.stats.changes import NOT_TRANSFERRED, rewrite
from forecasting.stats.polls.field import Field, in_seat_order, line_up, standing_again
from forecasting.stats.polls.folder import PollData
from forecasting.stats.polls.layouts import OTHERS
from forecasting.stats.polls.polls import ABOUT, parties_of
from forecasting.stats.polls.settings import PollSettings
from forecasting.stats.polls.swing import Habits, Step, fit_habits
from foundation.errors import InputError
from foundation.tables.layout import plain

WORTH_NAMING = 0.03


@dataclass(frozen=True)
class Contest:
    """`past` holds earlier elections by date, oldest first. The polls' parties and areas are spelt as in those."""

    data: PollData
    settings: PollSettings
    polls: pd.DataFrame
    past: dict[str, pd.DataFrame]
    field: Field
    notes: tuple[str, ...]

    @cached_property
    def steps(self) -> list[Step]:
        """Each past election that follows another, with only what was known before it."""
        results = list(self.past.values())
        steps = []
        for place in range(1, len(results)):
            result = in_seat_order(results[place])
            try:
                before = join_safely(results[place - 1], result)[0]
            except InputError:  # redrawn, so no seat is joined to its past
                before = results[place - 1].assign(seat="old " + results[place - 1].seat)
            field = line_up(result, [*results[: place - 1], before], self.field.parties)
            steps.append(Step(field, field.normalised(result.votes.to_numpy(float))))
        return steps

    @cached_property
    def habits(self) -> Habits:
        return fit_habits(self.steps, self.settings.errors.state, self.settings.errors.seat)

    def on(self, day: date) -> "Contest":
        """The same contest forecast on an earlier day. What was learnt from past elections is not learnt again."""
        earlier = replace(self, settings=replace(self.settings, as_of=day))
        earlier.__dict__.update({name: vars(self)[name] for name in ("steps", "habits") if name in vars(self)})
        return earlier


def prepare(data: PollData, settings: PollSettings) -> Contest:
    past, notes = earlier_elections(data, settings)
    results = list(past.values())
    last = results[-1]
    if data.candidates is not None:
        if data.crosswalk is None:
            last, doubts = join_safely(last, data.candidates)
            notes += doubts
        else:
            last = redraw(last.drop(columns="date"), data.crosswalk, data.candidates)
    last = rewrite(last, settings.changes, last if data.candidates is None else data.candidates)
    last = last[last.party != NOT_TRANSFERRED]

    polls = spelt_alike(data, last, settings)
    parties = parties_of(polls) if len(polls) else largest_parties(last)
    standing = standing_again(last, parties) if data.candidates is None else in_seat_order(data.candidates)
    if not set(parties[:-1]) & set(last.party):
        known = ", ".join(largest_parties(last)[:-1])
        raise InputError(f"none of the polls' parties stood at the last election, which had {known}. Spell them alike")
    if absent := [party for party in parties[:-1] if party not in set(standing.party)]:
        raise InputError(f"the polls report {', '.join(absent)}, which has no candidate. Spell it alike in both files")
    if new := [party for party in parties[:-1] if party not in set(last.party)]:
        notes.append(
            f"{', '.join(new)} did not stand last time, so is taken to be equally strong everywhere. "
            "If it is another party's heir, say so under new parties."
        )
    if unpolled := sorted(set(leaders(last).party) & set(standing.party) - {*parties, INDEPENDENT}):
        notes.append(
            f"No poll reports {', '.join(unpolled[:10])}{' and more' * (len(unpolled) > 10)}, which won seats last "
            "time. They move with Others, so a change in their own fortunes would be missed."
        )
    if strange := sorted(set(polls.area) - {"", *standing.state}):
        states = ", ".join(standing.state.unique()[:40])
        raise InputError(f"a poll's area, “{strange[0]}”, is not one of the states: {states}")

    earlier = [] if settings.published else results[:-1]
    field = line_up(with_districts(standing, data.districts, settings), [*earlier, last], parties)
    return Contest(data, settings, polls, past, field, tuple(notes))


def earlier_elections(data: PollData, settings: PollSettings) -> tuple[dict[str, pd.DataFrame], list[str]]:
    if data.results is None:
        raise InputError("a forecast needs the results of the last election")
    results, notes = series.before(data.results[data.results.votes > 0], settings.election_day)
    return series.elections(results.assign(party=results.party.mask(the_rest(results.party), OTHERS))), notes


def spelt_alike(data: PollData, last: pd.DataFrame, settings: PollSettings) -> pd.DataFrame:
    """The polls known on the day of the forecast, with party and state names as the election's own files have them."""
    polls = pd.DataFrame(columns=[*ABOUT, OTHERS]) if data.polls is None else data.polls
    if day := settings.as_of or settings.election_day:
        polls = polls[polls.end <= pd.Timestamp(day)]
    known = pd.concat([last, data.candidates])
    parties = {plain(name): name for name in known.party.value_counts().index[::-1]}
    states = {plain(name): name for name in known.state.unique()}
    polls = polls.rename(columns={name: parties.get(plain(name), name) for name in parties_of(polls)[:-1]})
    return polls[polls.weight > 0].assign(area=polls.area.map(lambda name: states.get(plain(name), name)))


def largest_parties(result: pd.DataFrame) -> list[str]:
    shares = result.groupby("party").votes.sum().sort_values(ascending=False) / result.votes.sum()
    return [*shares[shares >= WORTH_NAMING].index.drop([OTHERS, INDEPENDENT, NOTA], errors="ignore"), OTHERS]


def with_districts(standing: pd.DataFrame, districts: pd.DataFrame | None, settings: PollSettings) -> pd.DataFrame:
    """Add each district's `seats`, and mark as `pooled` the rows that stand for many lists or for blank votes."""
    lumps = [OTHERS, INDEPENDENT] if settings.rule.nationwide else [OTHERS] if settings.rule.by_list else []
    standing = standing.assign(pooled=standing.party.isin(lumps) | blank_votes(standing.party))
    if districts is None:
        if settings.rule.by_list:
            raise InputError("a list rule needs a file of districts, with the number of seats that each fills")
        return standing.assign(seats=1)
    standing = standing.merge(districts[[*SEAT_KEY, "seats"]], how="left", on=SEAT_KEY)
    if (missing := standing[standing.seats.isna()]).size:
        place = " ".join(dict.fromkeys(missing.iloc[0][SEAT_KEY]))
        raise InputError(f"has no row for {place}", file=districts.attrs.get("file", "districts"))
    settings.rule.check_chosen(int(standing.seats.max()))
    return standing.astype({"seats": int})
