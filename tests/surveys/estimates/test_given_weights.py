"""Starting weights that raking can do nothing with are refused or told of."""

import io

import pytest
from django.core.management import call_command

from foundation.errors import InputError


@pytest.fixture
def rake(tmp_path):
    def run(*weights):
        rows = [f"North,{sex},{weight}" for sex, weight in zip("FMMM", weights, strict=True)]
        (tmp_path / "people.csv").write_text("\n".join(["state,sex,weight", *rows]))
        (tmp_path / "census.csv").write_text("state,variable,category,share\nNorth,sex,F,0.5\nNorth,sex,M,0.5\n")
        warnings = io.StringIO()
        call_command("weight", tmp_path / "people.csv", tmp_path / "census.csv", stdout=io.StringIO(), stderr=warnings)
        return warnings.getvalue()

    return run


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("-1", "less than 0"),
        ("inf", "not a number"),
        ("1e308", "more than"),
        ("1e-300", "too small"),
        ("NA", "is empty"),
        ("999999", "code for a missing value"),
    ],
)
def test_a_weight_that_cannot_be_raked_is_refused(rake, weight, cause):
    with pytest.raises(InputError, match=f"people.csv, row 3, column “weight”.*{cause}"):
        rake(1, weight, 1, 1)


def test_a_state_without_any_weight_is_refused(rake):
    with pytest.raises(InputError, match="row 2.*is 0 for everyone in this state"):
        rake(0, 0, 0, 0)


def test_a_weight_of_nothing_is_told_of_and_so_is_the_margin_that_it_spoils(rake, notes):
    assert "everyone in sex “F” has a weight of 0" in rake(0, 1, 1, 1)
    assert notes == ["people.csv, row 2: a weight of 0 cannot be raked, and counts for nothing."]


def test_a_weight_that_dwarfs_the_rest_is_told_of(rake, notes):
    rake(1, 999, 1, 1)
    assert "row 3: the weight is over 100 times" in notes[0]
