from elections import frames
from tests.elections.files import HISTORY, give

ANOTHER_PARTY = {"“Lal Dal” is": "Lal Dal"}


def accept(client, page, study, part):
    """Press the button of one part of the page, leaving its suggestions as they are."""
    found = page.context["found"]
    fields = {f"past:{gap.state}": gap.guess for gap in found.past_states}
    fields |= {f"party:{gap.party}": gap.guess for gap in found.parties}
    fields |= {seat["field"]: choice[0] for seat in page.context["seats"] for choice in seat["choices"] if choice[3]}
    return client.post(study.url("match-files"), {"part": part, **fields}, follow=True)


def test_files_that_agree_need_no_matching(study, seats, director):
    assert give(director, study, "history", HISTORY).request["PATH_INFO"] == study.url("election")


def test_a_party_is_known_by_its_candidates_and_its_spelling_is_remembered(study, seats, director):
    old = HISTORY.replace("RED", "Lal Dal")
    page = give(director, study, "history", old, answers=ANOTHER_PARTY)
    assert "3 of its candidates stand for it now" in page.text
    assert "The files agree" in accept(director, page, study, "parties").text
    give(director, study, "history", old)
    assert set(frames.history(study).party) == {"RED", "BLUE", "IND"}


def test_renumbered_seats_and_a_new_state_are_matched_by_name(study, seats, director):
    old = HISTORY.replace("North,1", "North,x").replace("North,2", "North,1").replace("North,x", "North,2")
    page = give(director, study, "history", old.replace("South,1,Kovil", "North,3,KOVILL (SC)"))
    assert "Most names have changed in North" in page.text
    accept(director, page, study, "seats")
    winners = frames.history(study).sort_values("votes").groupby(["state", "seat"]).candidate.last()
    assert winners.to_dict() == {("North", "1"): "Asha Devi", ("North", "2"): "Kiran Rao", ("South", "1"): "Mani Raj"}


def test_a_seat_can_be_told_that_its_numbers_old_result_is_not_its_own(study, seats, director):
    page = give(director, study, "history", HISTORY.replace("Kovil", "Madurai"))
    director.post(study.url("match-files"), {"part": "seats", page.context["seats"][0]["field"]: "none"})
    assert set(frames.history(study).state) == {"North"}
    assert set(study.past_results.filter(state__name="South").values_list("seat", "name")) == {("1", "Madurai")}

    [seat] = director.get(study.url("match-files")).context["seats"]
    director.post(study.url("match-files"), {"part": "seats", seat["field"]: seat["choices"][0][0]})
    assert set(frames.history(study).query("state == 'South'").seat) == {"1"}


def test_a_state_can_be_renamed_and_can_borrow_a_census(study, seats, director):
    give(director, study, "history", HISTORY.replace("South", "Dakshin"))
    give(director, study, "census", "state,variable,category,share\nNorth,sex,F,0.4\nNorth,sex,M,0.6\n")
    director.post(study.url("match-files"), {"part": "states", "past:South": "Dakshin", "census:South": "North"})
    assert set(frames.history(study).state) == {"North", "South"}
    assert frames.census(study).query("state == 'South'").share.tolist() == [0.4, 0.6]


def test_a_state_that_borrowed_a_census_can_borrow_what_a_later_file_adds(study, seats, director):
    heading = "state,variable,category,share\n"
    give(director, study, "census", heading + "North,sex,F,0.4\nNorth,sex,M,0.6\nEast,sex,F,0.5\nEast,sex,M,0.5\n")
    director.post(study.url("match-files"), {"part": "states", "census:South": "North"})
    give(director, study, "census", heading + "North,caste,SC,1\nEast,caste,ST,1\n")
    assert "South takes caste from" in director.get(study.url("match-files")).text
    director.post(study.url("match-files"), {"part": "states", "census:South": "East"})
    south = frames.census(study).query("state == 'South'")
    assert sorted(zip(south.category, south.share, strict=True)) == [("F", 0.4), ("M", 0.6), ("ST", 1)]
    assert "South takes" not in director.get(study.url("match-files")).text


def test_a_party_cannot_be_renamed_to_one_that_does_not_stand(study, seats, director):
    give(director, study, "history", HISTORY.replace("RED", "Lal Dal"), answers=ANOTHER_PARTY)
    assert director.post(study.url("match-files"), {"part": "parties", "party:Lal Dal": "PINK"}).status_code == 400
    assert study.past_results.filter(party__name="Lal Dal").count() == 3
