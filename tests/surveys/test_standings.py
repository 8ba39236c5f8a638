import numpy as np
import pandas as pd
import pytest

from surveys.stats.interviewers import SIGNALS, standings


@pytest.fixture
def measures():
    """Forty interviewers in two states, thirty visits each, all alike."""
    rng, interviewer = np.random.default_rng(1), np.repeat(np.arange(40), 30)
    columns = {signal.column: rng.normal(size=len(interviewer)) for signal in SIGNALS}
    return pd.DataFrame({"interviewer": interviewer, "state": interviewer // 20, **columns})


def test_the_odd_one_out_comes_first_with_the_reason(measures):
    measures.loc[measures.interviewer == 7, "log_pace"] -= 2
    ranked = standings(measures)
    assert (ranked.suspicion.idxmax(), ranked.reasons[7]) == (7, ["Much faster interviews"])


def test_being_slow_is_not_suspect(measures):
    measures.loc[measures.interviewer == 7, "log_pace"] += 2
    assert standings(measures).reasons[7] == []


def test_peers_are_those_in_the_same_state(measures):
    before = standings(measures).suspicion
    measures.loc[measures.state == 1, "refused"] += 5
    assert standings(measures).suspicion.tolist() == pytest.approx(before.tolist())


def test_one_odd_visit_proves_little(measures):
    measures.loc[0, "log_pace"] = -100
    assert standings(measures).reasons[0] == []


def test_two_interviewers_have_no_peers_to_stand_out_from(measures):
    assert standings(measures[measures.interviewer < 2]).suspicion.tolist() == [0, 0]
