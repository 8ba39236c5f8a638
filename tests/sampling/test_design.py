import pytest

from foundation.errors import InputError
from sampling.stats.design import Design, Quota, Stratum, allocate
from sampling.stats.precision import design_effect, margin_of_error, sample_size

STATES = {"Large": Stratum(60, 6000), "Middling": Stratum(30, 3000), "Small": Stratum(10, 950), "Tiny": Stratum(1, 50)}


def seats(**design):
    return [quota.seats for quota in allocate(Design(**design), STATES).values()]


def test_two_points_at_98_percent_need_3382_interviews():
    assert sample_size(0.02, 0.98) == 3382


def test_25_interviews_in_a_booth_are_worth_about_four():
    assert 25 / design_effect(25) == pytest.approx(4.31, abs=0.01)


def test_the_margin_of_error_is_the_inverse_of_the_sample_size():
    assert margin_of_error(sample_size(0.03, 0.95, 2.5), 0.95, 2.5) == pytest.approx(0.03, rel=1e-3)


def test_seats_are_shared_in_proportion_to_electors_and_no_state_is_left_out():
    assert seats(seats=21) == [12, 6, 2, 1]


def test_a_floor_lifts_small_states_as_far_as_their_seats_allow():
    assert seats(seats=21, floor=5) == [10, 5, 5, 1]


def test_every_seat_is_taken_by_default_or_when_more_are_asked_for():
    assert seats() == seats(seats=500) == [60, 30, 10, 1]


def test_states_set_by_hand_leave_the_rest_to_the_others():
    quotas = allocate(Design(seats=19, by_hand={"Small": Quota(10, 8), "Tiny": Quota(0, 4)}), STATES)
    assert quotas == {"Large": Quota(6, 4), "Middling": Quota(3, 4), "Small": Quota(10, 8), "Tiny": Quota(0, 4)}


def test_too_few_seats_for_the_floor_are_refused():
    with pytest.raises(InputError, match="need 10"):
        seats(seats=9, floor=3)
