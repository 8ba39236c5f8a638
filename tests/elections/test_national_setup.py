"""A newcomer sets up a national study in the browser, from real files just as they were published."""

import pytest

from elections import frames
from elections.matching.mismatches import Mismatches
from elections.stats.published import seats_won
from tests.browser import sign_in

pytestmark = pytest.mark.django_db(transaction=True)


def give(tab, study, slug, *files):
    tab.goto(study.url(f"upload-{slug}"))
    tab.locator("#files").set_input_files(files)
    tab.get_by_role("button", name="Read it").click()
    tab.get_by_role("heading", name="what was read").wait_for()


def save(tab):
    tab.get_by_role("button", name="Save", exact=True).click()
    tab.wait_for_url(lambda url: "/uploads/" not in url and "/jobs/" not in url)


def test_a_national_study_is_set_up_from_files_as_published(reference_data, study, cast, tab, worker):
    india = reference_data / "india"
    tab.set_default_timeout(120_000)
    sign_in(tab, "director")
    give(tab, study, "history", india / "as_published/eci_2014_candidate_wise.csv")
    tab.get_by_text("Seats won: BJP 282, INC 44").wait_for()
    save(tab)
    give(tab, study, "candidates", india / "results/lok_sabha_2019.csv")
    save(tab)
    tab.get_by_role("button", name="Match the seats").click()
    tab.get_by_role("button", name="Match the parties").click()
    give(tab, study, "dates", india / "seats.csv")
    save(tab)
    give(tab, study, "census", india / "census2011_adults.csv", india / "census2011_states.csv")
    save(tab)
    tab.get_by_label("Telangana takes the census profile of").select_option("Andhra Pradesh")
    tab.get_by_role("button", name="Match the states").click()
    give(tab, study, "segments", india / "segments.csv")
    save(tab)
    give(tab, study, "booths", india / "uttar_pradesh_2014_booths.csv.gz")
    save(tab)
    give(tab, study, "past-booths", *(india / "as_published/form20").iterdir())
    save(tab)

    history = frames.history(study)
    assert not Mismatches(study).seats
    assert (
        len(history.merge(frames.candidates(study), on=["state", "seat"])[["state", "seat"]].drop_duplicates()) == 543
    )
    assert seats_won(history[history.state == "Telangana"])["BRS"] == 11  # TRS, by its name in the other file
    assert [phase.poll_date.year for phase in study.phases.all()] == [2019] * 7
    assert study.census.filter(state="Telangana").values("variable").distinct().count() == 6
    assert frames.booth_frames(study)["Uttar Pradesh"].booths == 138_771
    assert study.past_booths.get().seats == 4
