"""Each column of an export reaches its own question, and each cell its own choice."""

import pytest

from tests.surveys.imports.exports import OTHER, export, unanswered

AGE = "integer | age | Age"
CHILDREN = ("select_one k | kids | Children", "k | 1 | 0\nk | 2 | 1\nk | 3 | 2\nk | 4 | 3 or more")
OWNS = ("select_one y | tv | Own one?\nselect_one y | radio | Own one?", "y | y | Yes\ny | n | No")
NEWS = ("select_multiple n | news | News from", "n | tv | Television\nn | paper | Newspaper")


@pytest.mark.parametrize(("cells", "codes"), [([0, 1, 2, "3 or more"], "1234"), ([0, 1], "12"), ([1, 4], "14")])
def test_labels_that_look_like_codes_are_read_the_one_way_that_fits_the_column(desk, cells, codes):
    desk.publish(*CHILDREN)
    desk.send(export("Children", *cells))
    assert desk.answers() == [{"kids": code} for code in codes]


def test_the_user_is_asked_when_both_ways_fit(desk):
    desk.publish(*CHILDREN)
    assert unanswered(desk.preview(export("Children", 1, 2))) == ["“Children” holds"]
    desk.send(export("Children", 1, 2), {"holds": "labels"})
    assert desk.answers() == [{"kids": "2"}, {"kids": "3"}]


def test_a_label_that_two_choices_share_is_not_guessed_at(desk):
    desk.publish("select_one w | work | Work", "w | farm | Other\nw | shop | Other")
    assert "row 2, column “work”" in desk.preview(export("work", "Other")).error


@pytest.mark.parametrize("headings", ["Own one?,Own one?", "TV/Own one?,Radio/Own one?"])
def test_questions_with_one_wording_take_their_columns_in_order(desk, headings):
    desk.publish(*OWNS)
    desk.send(export(headings, "Yes,No"))
    assert desk.answers() == [{"tv": "y", "radio": "n"}]


def test_one_column_for_two_such_questions_is_asked_about(desk):
    desk.publish(*OWNS)
    assert len(unanswered(desk.preview(export("Own one?", "Yes")))) == 1
    desk.send(export("Own one?", "Yes"), {"worded": "tv"})
    assert desk.answers() == [{"tv": "y"}]


def test_names_that_differ_only_in_punctuation_are_kept_apart(desk):
    desk.publish("integer | q1_1 | First\ninteger | q11 | Second")
    desk.send(export("q11,q1_1", "20,10"))
    assert desk.answers() == [{"q1_1": 10, "q11": 20}]


@pytest.mark.parametrize("heading", ["about.age", "a.b.age", "a/b-age", "About you/Age"])
def test_groups_are_taken_off_however_they_are_joined(desk, heading):
    desk.publish(AGE)
    desk.send(export(f"ballot.vote,{heading}", "BLUE,40", vote=""))
    assert (desk.answers(), desk.opened("party")) == ([{"age": 40}], ["BLUE"])


def test_a_question_that_changed_its_group_is_read_from_both_columns(desk):
    desk.publish(AGE)
    desk.send(export("secret-vote,vote,about-age,age", "RED,,40,", ",BLUE,,50", vote=""))
    assert (desk.answers(), desk.opened("party")) == ([{"age": 40}, {"age": 50}], ["RED", "BLUE"])


def test_columns_that_end_alike_but_disagree_are_not_joined(desk):
    desk.send(export("past-vote,vote", "RED,", "RED,BLUE", vote=""))
    assert desk.opened("party") == ["", "BLUE"]
    text = export("now-vote,past-vote", "RED,BLUE", vote="")
    assert unanswered(desk.preview(text, OTHER)) == ["The column that holds vote is"]
    assert "is there twice" in desk.preview(export("vote", "BLUE")).error


@pytest.mark.parametrize(
    "headings",
    [
        "news/tv,news/paper",
        "news_tv,news_paper",
        "g.news__tv,g.news__paper",
        "News from/Television,News from/Newspaper",
    ],
)
def test_a_column_for_each_choice_makes_one_answer(desk, headings):
    desk.publish(*NEWS)
    desk.send(export(headings, "1,0", "True,TRUE", "n/a,n/a"))
    assert desk.answers() == [{"news": "tv"}, {"news": "tv paper"}, {}]


def test_the_user_says_which_version_a_file_was_collected_with(desk):
    for label in ("Other", "Corruption"):
        desk.publish("select_one i | issue | Issue", f"i | 3 | {label}")
    desk.send(export("issue", 3), {"collected with": "1"})
    assert desk.visits()[0].form.number == 1


def test_a_question_that_lists_parties_but_is_not_secret_is_left_out(desk):
    desk.publish("select_one p | q5 | Which?", "p | 1 | RED\np | 2 | BLUE")
    desk.send(export("q5", 1))
    assert desk.answers() == [{}]
