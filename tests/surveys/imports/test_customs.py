"""Imports follow the study's customs."""

from foundation.models import Study

FILE = "state,seat,booth,vote\nNorth,1,1,RED\nNorth,1,2,en blanco\nNorth,1,3,spoilt\n"


def test_a_blank_vote_counts_where_the_ballot_offers_one_and_no_ink_is_made_up(desk):
    Study.objects.update(ink="none", none_option="blank", in_india=False)
    answers = {"en blanco means": "nota"}
    assert not [warning for warning in desk.preview(FILE, answers).preview["warnings"] if "ink" in warning]
    desk.send(FILE, answers)
    assert desk.opened("party") == ["RED", "NOTA", ""]
    assert {visit.ink for visit in desk.visits()} == {"not_asked"}


def test_elsewhere_a_blank_is_no_vote(desk):
    desk.send(FILE)
    assert desk.opened("party") == ["RED", "", ""]
