import numpy as np
import pytest

from elections.stats.layouts import SEAT_KEY
from rehearsal.demo import numbered
from rehearsal.stats.country import two_elections
from rehearsal.stats.electorate import BOOTH, invent, responses


@pytest.fixture(scope="module")
def world():
    rng = np.random.default_rng(3)
    history, truth = two_elections(rng)
    truth = numbered(truth)
    seats = truth[SEAT_KEY].drop_duplicates()
    booths = seats.loc[seats.index.repeat(30)].assign(booth=[str(n) for n in range(30)] * len(seats), people=40)
    return truth, invent(history, truth, booths, rng)


def test_voters_add_up_to_the_true_result_and_false_claims_do_not(world):
    truth, electorate = world
    true = truth.groupby("party").votes.sum() / truth.votes.sum()
    people = electorate.people
    assert (people[people.voted].party.value_counts(normalize=True) - true).abs().max() < 0.012
    assert (people[~people.voted].party.value_counts(normalize=True) - true).abs().max() > 0.05
    assert not people[~people.voted].inked.any()


def test_a_booths_history_predicts_how_it_differs_from_its_seat(world):
    people = world[1].people.query("voted")
    now = people.party.eq("Lantern").groupby([people[key] for key in BOOTH]).mean()
    before = world[1].booth_history.query("party == 'Lantern'").set_index(BOOTH).votes.reindex(now.index, fill_value=0)
    now, before = (shares - shares.groupby(SEAT_KEY).transform("mean") for shares in (now, before))
    assert 0.55 < now.corr(before) < 0.8


def test_the_census_describes_everyone_but_not_those_who_answer(world):
    electorate = world[1]
    census = electorate.census.query("variable == 'community'").set_index(["state", "category"]).share

    def gap(people):
        shares = people.groupby("state").community.value_counts(normalize=True)
        return (shares - census.rename_axis(shares.index.names)).abs().mean()

    assert gap(electorate.people) < 0.006 < gap(responses(electorate))
