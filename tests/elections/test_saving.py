from datetime import date

import pandas as pd
import pytest

from elections import frames, saving
from elections.models import Status
from elections.stats import booth_lists
from elections.stats.readers import read_candidates, read_history
from foundation.errors import InputError
from tests.elections.files import CANDIDATES, HISTORY, table


def test_tables_come_back_as_they_were_saved(study, seats):
    history = read_history(table(HISTORY))
    given = read_candidates(table(CANDIDATES)).reset_index(drop=True)
    assert frames.candidates(study).equals(given.assign(house=study.name, seats=1).astype(given.dtypes))
    saving.save_history(study, history)
    assert frames.history(study).equals(history.reset_index(drop=True))


def test_an_empty_study_gives_empty_tables_with_their_columns(study):
    for read in (frames.history, frames.candidates, frames.census, frames.crosswalk, frames.booth_history):
        assert read(study).empty and "state" in read(study)
    assert frames.booths(study, "North").empty
    assert frames.census_of_parts(study, []).empty


def test_a_later_list_replaces_only_its_own_seats_and_keeps_their_phase(study, seats):
    before = study.seats.get(state__name="North", number="2")
    saving.save_candidates(study, read_candidates(table("state,seat,serial,party\nNorth,2,1,GREEN")))
    assert frames.candidates(study).groupby(["state", "seat"]).size().tolist() == [3, 1, 2]
    after = study.seats.get(pk=before.pk)
    assert (after.name, after.phase.number) == ("Sitapur", 2)


def test_missing_electors_come_from_the_same_seat_last_time(study, seats):
    saving.save_history(study, read_history(table(HISTORY.replace("Sitapur", "Elsewhere"))))
    assert [seat.electors for seat in study.seats.all()] == [9000, None, 7000]


def test_a_cancelled_seat_is_not_projected(study, seats):
    study.seats.filter(state__name="South").update(status=Status.CANCELLED)
    assert set(frames.candidates(study).state) == {"North"}


def test_a_phase_takes_its_seats_date_and_an_odd_seat_keeps_its_own(study, seats):
    days = pd.to_datetime(["2026-04-10", "2026-04-10", "2026-04-12"])
    saving.save_dates(
        study, frames.candidates(study).drop_duplicates(["state", "seat"]).assign(poll_date=days, phase="1")
    )
    assert study.phases.get(number=1).poll_date == date(2026, 4, 10)
    assert [seat.poll_date for seat in study.seats.all()] == [None, None, date(2026, 4, 12)]


def test_booth_lists_arrive_piecemeal_and_old_files_stay_as_they_were(study):
    def save(rows):
        saving.save_booths(
            study,
            booth_lists.read(table("state,seat,segment,booth,name,electors,RED\n" + rows), lambda *_: {"RED": "RED"}),
        )

    save("North,1,1,007,विद्यालय,900,310\nNorth,1,2,1,Old,,")
    first = frames.booth_frames(study)["North"]
    save("North,1,2,12A,New,500,4")
    now = frames.booths(study, "North")
    assert now[["booth", "name", "electors", "votes_RED"]].to_numpy().tolist() == [
        ["007", "विद्यालय", 900, 310],
        ["12A", "New", 500, 4],
    ]
    assert frames.read_booth_frame(first).name.tolist() == ["विद्यालय", "Old"]
    save("North,1,,1,Whole seat,500,4")
    assert frames.booths(study, "North").name.tolist() == ["Whole seat"]


def test_a_part_of_a_state_has_its_seats_profiles_weighted_by_electors(study, seats):
    study.seats.filter(number="1").update(electors=3000)
    study.seats.filter(number="2").update(electors=1000)
    rows = [("1", "Rural", 1.0), ("2", "Rural", 0.2), ("2", "Urban", 0.8)]
    profiles = pd.DataFrame(rows, columns=["seat", "category", "share"]).assign(state="North", variable="locality")
    saving.save_seat_census(study, profiles)
    part = frames.census_of_parts(study, [("North", "1"), ("North", "2"), ("South", "1")])
    assert part.state.tolist() == ["North", "North"]
    assert part.share.tolist() == pytest.approx([0.8, 0.2])
    saving.save_seat_census(study, profiles.head(1).assign(variable="sex", category="F"))
    assert set(frames.census_of_parts(study, [("North", "1"), ("North", "2")]).variable) == {"locality"}


def test_booth_history_is_keyed_by_the_drawn_booth(study, sample):
    key = str(sample.booth.booth_id)
    past = pd.DataFrame({"state": "North", "seat": "1", "booth": key, "party": ["RED", "BLUE"], "votes": [5.0, 7.0]})
    saving.save_booth_history(study, past)
    assert frames.booth_history(study).equals(past)
    with pytest.raises(InputError, match="not a drawn booth"):
        saving.save_booth_history(study, past.assign(booth="0"))
