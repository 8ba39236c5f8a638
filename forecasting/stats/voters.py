"""From everyone who answered to the weighted ballots of those who voted."""

import re

import numpy as np
import pandas as pd

from elections.stats.layouts import SEAT_KEY
from forecasting.stats.settings import Settings, WaveKind
from forecasting.stats.small_samples import countable, lent, thin_notes
from foundation.errors import InputError
from foundation.tables.reading import refuse
from surveys.stats.items import FEWEST
from surveys.stats.weighting import weigh


def weighted_ballots(
    responses: pd.DataFrame, census: pd.DataFrame | None, candidates: pd.DataFrame, settings: Settings
) -> tuple[pd.DataFrame, list[str]]:
    """Rake all respondents, since the census describes adults, and only then keep the voters.

    An exit poll meets only voters, so it is not raked, and it stands in for a seat until its post-poll is enough.
    Pre-election interviews are used only while there are no others, weighted by any `turnout` column.
    """
    _check(responses, candidates)
    responses = responses.assign(weight=responses.weight.fillna(1))
    kinds = responses.wave.map({wave: wave_kind(wave, settings) for wave in responses.wave.unique()})
    before_the_vote = len(responses) > 0 and (kinds == "pre-election").all()
    adults = responses[kinds == ("pre-election" if before_the_vote else "post-poll")]
    partial = settings.partial_states
    if partial is None:
        partial = () if before_the_vote else _partial_states(adults, candidates)
    weighted = weigh(adults, census, settings.weighting, partial)
    voters, notes = adults.assign(weight=weighted.weights), list(weighted.notes)
    if before_the_vote:
        voters["weight"] *= _turnout(voters)
        notes.append("These interviews were taken before the vote, and people may yet change their minds.")
    elif settings.ink_filter:
        voters = voters[voters.ink == "yes"]
        if adults.ink.eq("").all() and adults.vote.notna().any():
            cause = "nobody has a visible ink mark. To count everyone, switch the ink filter off (ink_filter = false)"
            raise InputError(cause, file=responses.attrs.get("file", ""), column="ink")
    voters, leaving = _cast(voters), _cast(responses[kinds == "exit"]).assign(source="exit poll")
    voters = voters.assign(source=np.where(_unmarked(voters) & (not before_the_vote), "no ink mark", "interview"))
    counted = countable(voters)
    leaving = leaving[~_seats(leaving).isin(_seats(counted[~lent(counted)]))]
    standing_in = countable(leaving)
    if len(standing_in):
        notes.append(f"{_seats(standing_in).nunique():,} seats rest on the exit poll until their post-poll arrives.")
    ballots = pd.concat([counted, standing_in], ignore_index=True)
    notes += thin_notes(pd.concat([voters, leaving]), ballots)
    if ballots.empty:
        notes.append("No ballot could be counted, so the projection rests on history alone.")
    return ballots.assign(serial=ballots.vote.astype(int)).drop(columns="vote"), notes


def wave_kind(wave: str, settings: Settings) -> WaveKind:
    """As the settings say, or else as the wave's name does."""
    if wave in settings.waves:
        return settings.waves[wave]
    if re.match("exit", wave, re.IGNORECASE):
        return "exit"
    return "pre-election" if re.match(r"pre(\b|_|poll|election)", wave, re.IGNORECASE) else "post-poll"


def _cast(responses: pd.DataFrame) -> pd.DataFrame:
    return responses[responses.vote.notna() & (responses.weight > 0)]


def _unmarked(ballots: pd.DataFrame) -> pd.Series:
    """The ballots that the ink filter would take out of a state that it would leave with enough."""
    inked = ballots.ink == "yes"
    return ~inked & (inked.groupby(ballots.state).transform("sum") >= FEWEST)


def _check(responses: pd.DataFrame, candidates: pd.DataFrame) -> None:
    refuse(responses, ~responses.state.isin(candidates.state.unique()), "state", "no candidate stands in this state")
    refuse(responses, ~_seats(responses).isin(_seats(candidates)), "seat", "no candidate stands in this seat")
    marked = pd.MultiIndex.from_arrays([responses.state, responses.seat, responses.vote.fillna(0).astype(int)])
    unknown = responses.vote.notna() & ~marked.isin(pd.MultiIndex.from_frame(candidates[[*SEAT_KEY, "serial"]]))
    refuse(responses, unknown, "vote", "no candidate in this seat has that serial")
    if responses.weight.notna().any():
        refuse(responses, responses.weight.isna(), "weight", "is empty, though other rows have a weight")


def _partial_states(responses: pd.DataFrame, candidates: pd.DataFrame) -> tuple[str, ...]:
    """The states with seats in a later phase than any that has been surveyed."""
    phase = pd.to_numeric(candidates.phase, errors="coerce")
    latest = phase[_seats(candidates).isin(_seats(responses))].max()
    return tuple(candidates.state[phase > latest].unique())


def _turnout(responses: pd.DataFrame) -> np.ndarray:
    if "turnout" not in responses:
        return np.ones(len(responses))
    chance = pd.to_numeric(responses.turnout, errors="coerce")
    refuse(responses, ~chance.between(0, 1), "turnout", "must be the chance of voting, from 0 to 1")
    return chance.to_numpy(float)


def _seats(frame: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(frame[SEAT_KEY])
