import numpy as np
import pytest

from forecasting.stats.polls.folder import read_sources
from forecasting.stats.polls.polls import all_voters
from forecasting.stats.polls.settings import PollSettings, settings_from
from foundation.errors import InputError
from foundation.tables.layout import Source
from tests.forecasting.polls.folders import folder

SHARES = ["A", "B", "Others"]


@pytest.mark.parametrize(
    "text",
    [
        "pollster,end,size,A,B\nX,2026-04-01,800,50,40",
        "pollster,end,size,A,B\nX,2026-04-01,800,50%,40",
        "Firm;Date;Sample size;A;B;Method\nX;1 April 2026;800;0,5;0,4;by telephone",
        "pollster,end,A,B,Other\nX,2026-04-01,400,320,80",
        "pollster,end,size,A,B,undecided\nX,2026-04-01,1000,40,32,20",
        "pollster,end,size,A,B,Others\nX,2026-04-01,1000,40,32,8",
    ],
)
def test_counts_percentages_and_fractions_give_the_same_poll(text):
    poll = folder(polls=text).polls.iloc[0]
    assert poll[[*SHARES, "size"]].tolist() == pytest.approx([0.5, 0.4, 0.1, 800])


def test_a_blank_is_unreported_and_its_voters_are_among_the_others():
    poll = folder(polls="pollster,end,A,B,C,Other\nX,2026-04-01,50,30,,5\nY,2026-04-01,50,30,15,5").polls.iloc[0]
    assert np.isnan(poll.C)
    assert poll.Others == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Z,,2026-04-01,345,40", "row 4, column “A”: “345” is more than 100"),
        ("Z,,2026-04-01,70,40", "row 4: the shares add up to more"),
        ("Z,,2026-04-01,0.5,0.4", "row 4: holds fractions"),
        ("Z,,2026-04-01,,", "row 4, column “A”: no party has a figure"),
        ("Z,2026-04-02,2026-04-01,50,40", "row 4, column “start”"),
        ("Z,,2026-04-01,half,40", "row 4, column “A”: “half” is not a number"),
    ],
)
def test_a_bad_poll_names_the_row_and_cause(row, message):
    with pytest.raises(InputError, match=f"polls.csv, {message}"):
        folder(polls=f"pollster,start,end,A,B\nX,,2026-04-01,50,40\nY,,2026-04-01,50,40\n{row}")


def test_a_poll_given_again_in_a_later_file_counts_once():
    texts = ["pollster,end,A,B\nX,2026-04-01,50,40\nY,2026-04-01,45,45", "pollster,end,a,B\nX,2026-04-01,52,40"]
    polls = read_sources(("polls", Source("polls.csv", text.encode()), None) for text in texts).polls
    assert polls.set_index("pollster").A.to_dict() == {"X": 0.52, "Y": 0.45}


def test_groups_add_up_to_one_poll_of_all_voters():
    text = "pollster,end,group,A,B,Other\nX,2026-04-01,Town,200,80,20\nX,2026-04-01,Country,100,380,20"
    (poll,) = all_voters(folder(polls=text).polls)[[*SHARES, "size"]].to_numpy()
    assert poll == pytest.approx([0.375, 0.575, 0.05, 800])


def test_two_elections_with_no_year_are_refused():
    with pytest.raises(InputError, match="row 3, column “party”.*year"):
        folder(results="state,party,votes\nNorth,A,5\nNorth,A,6")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"modle": "groups"}, "modle"),
        ({"rule": {"method": "dhondt", "treshold": 0.03}}, "treshold"),
        ({"rule": {"method": "dhondt", "threshold": 3}}, "fraction"),
        ({"draws": 10**9}, "draws"),
        ({"errors": {"shared": float("nan")}}, "shared"),
    ],
)
def test_a_bad_setting_is_refused(given, message):
    with pytest.raises(InputError, match=f"settings.toml: .*{message}"):
        settings_from(given, "settings.toml")


def test_settings_survive_being_stored():
    settings = settings_from({"election_day": "2026-05-10", "pacts": [{"parties": ["A", "B"]}]})
    assert settings_from(settings.plain()) == settings != PollSettings()
