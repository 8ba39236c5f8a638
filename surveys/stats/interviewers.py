"""Ranking interviewers by how unlike their peers they work. Nothing here is given the vote."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

FEWEST_PEERS = 8
ORDINARY, NOTABLE, EXTREME = 1.5, 3.0, 8.0  # standard errors


@dataclass(frozen=True)
class Signal:
    column: str
    direction: int  # +1 if more than one's peers is suspect, -1 if less
    reason: str


SIGNALS = (
    Signal("completed", +1, "Far more visits end in an interview"),
    Signal("refused", -1, "Far fewer refusals"),
    Signal("refused", +1, "Far more refusals"),
    Signal("inked", +1, "Sees the ink mark far more often"),
    Signal("inked", -1, "Sees the ink mark far less often"),
    Signal("log_pace", -1, "Much faster interviews"),
    Signal("pace_spread", -1, "Interviews all take the same time"),
    Signal("odd_rhythm", +1, "Long and short questions take the same time"),
    Signal("log_gap", -1, "Too little time between interviews"),
    Signal("at_night", +1, "Interviews at night"),
    Signal("unlike_list", +1, "Respondents often differ from the voter list"),
    Signal("list_age", +1, "Ages repeat the voter list's exactly"),
    Signal("far", +1, "Interviews far from the booth's others"),
    Signal("log_km", -1, "Interviews all made from one spot"),
    Signal("unplaced", +1, "Interviews often have no location"),
    Signal("near_duplicate", +1, "Many near-duplicate interviews"),
    Signal("straight_line", +1, "Often the same answer throughout"),
    Signal("incoherence", +1, "Answers that seldom go together"),
    Signal("answered", -1, "Fewer questions answered"),
)


def standings(measures: pd.DataFrame) -> pd.DataFrame:
    """`suspicion` and `reasons` by interviewer, from one row a visit: `interviewer`, `state` and the signals' columns.

    A signal's z is the interviewer's mean less their peers' median, over sqrt(between + within / n): `within` is the
    variance among an interviewer's visits (their own or the average, whichever is larger, so that one rare event
    proves little) and `between` what honest interviewers and their villages differ by, estimated from the median
    absolute deviation so that the fakers do not set it. Suspicion is the sum of (z - 1.5)^2 over the signals with z
    above 1.5, each z capped at 8.
    """
    by_interviewer = measures.groupby("interviewer")
    state = by_interviewer.state.first()
    z = pd.DataFrame({s.reason: s.direction * _z(by_interviewer[s.column], state) for s in SIGNALS}).fillna(0)
    suspicion = ((z.clip(ORDINARY, EXTREME) - ORDINARY) ** 2).sum(axis=1)
    reasons = [list(row[row >= NOTABLE].sort_values(ascending=False).index) for _, row in z.iterrows()]
    return pd.DataFrame({"suspicion": suspicion, "reasons": reasons})


def _z(values: "pd.api.typing.SeriesGroupBy", state: pd.Series) -> pd.Series:
    mean, count = values.mean(), values.count()
    if mean.count() < 3:
        return mean * np.nan
    local = mean.groupby(state)
    deviation = mean - local.transform("median").where(local.transform("count") >= FEWEST_PEERS, mean.median())
    sampling = np.fmax(values.var(), values.var().mean()) / count
    between = max((1.4826 * deviation.abs().median()) ** 2 - sampling.median(), sampling.median() / 4)
    return deviation / np.sqrt(between + sampling + 1e-9)
