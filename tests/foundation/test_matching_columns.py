"""Whichever columns the user matches or leaves out, the same row holds the headings."""

import pytest

from elections.importers.candidates import LINE_UP
from elections.stats.layouts import BOOTHS
from elections.stats.published import RESULTS as PAST_RESULTS
from forecasting.stats.polls.layouts import POLLS
from foundation.tables.header import find_header
from foundation.tables.layout import Source
from sampling.stats.parsed_lists import VOTER_LIST
from sampling.team.importing import TEAM
from tests.browser import press, save_upload, send_files, sign_in

RESULTS = "Territory,Riding,party,votes,note\nNorth,1,RED,600,re-elected\nNorth,1,Spoilt,9,\nNorth,1,BLUE,300,\n"


@pytest.mark.parametrize(
    "layout", [PAST_RESULTS, LINE_UP, BOOTHS, VOTER_LIST, TEAM, POLLS], ids=lambda layout: layout.name
)
def test_an_empty_cell_is_not_the_heading_of_the_columns_left_out(layout):
    matches = {column.name: "" for column in layout.columns} | {layout.columns[0].name: "Territory"}
    assert find_header(Source("results.csv", RESULTS.encode()), layout, matches).row == 0


def test_columns_are_matched_in_the_browser_and_what_was_left_out_is_shown(study, director, tab, worker, tmp_path):
    (tmp_path / "results.csv").write_text(RESULTS)
    sign_in(tab, "director")
    send_files(tab, study, "history", tmp_path / "results.csv")
    tab.locator("[name=column-state]").select_option("Territory")
    tab.locator("[name=column-seat]").select_option("Riding")
    press(tab, "Read it again")
    tab.get_by_text("results.csv, row 3: left out as invalid votes (“Spoilt”).").wait_for()
    save_upload(tab)
    assert dict(study.past_results.values_list("party__name", "votes")) == {"RED": 600, "BLUE": 300}
