import pytest

from elections.models import Candidate, Seat
from surveys.ballots.papers import current_papers, for_phone
from surveys.models import BallotPaper, Lettering, Symbol
from tests.rows import party_row


def paper_of(seat):
    return current_papers([seat])[seat.pk]


def restand(seat, *candidates):
    seat.candidates.all().delete()
    for serial, (name, party) in enumerate(candidates, 1):
        Candidate.objects.create(seat=seat, serial=serial, name=name, party=party_row(seat.study, party))


def test_a_paper_is_reissued_only_when_the_line_up_changes(sample):
    first = paper_of(sample.seat)
    assert paper_of(sample.seat) == first
    sample.seat.candidates.filter(serial=2).update(name="A new candidate")
    second = paper_of(sample.seat)
    assert (second.number, second.lines[1]["name"]) == (2, "A new candidate")
    assert BallotPaper.objects.get(pk=first.pk).lines[1]["name"] == "Candidate 2"
    with pytest.raises(TypeError, match="never changes"):
        second.save()


def test_nota_is_added_where_the_list_lacks_it(sample):
    assert [line["party"] for line in paper_of(sample.seat).lines] == ["RED", "BLUE", "IND", "NOTA"]
    restand(sample.seat, ("A", "RED"), ("B", "BLUE"))
    assert [(line["serial"], line["party"]) for line in paper_of(sample.seat).lines][2:] == [(3, "NOTA")]


def test_a_party_has_its_symbol_but_independents_never_share_one(study, sample):
    for name in ("red", "IND"):
        Symbol.objects.create(study=study, name=name, png=b"old")
    old = paper_of(sample.seat)
    Symbol.objects.create(study=study, name="Red", png=b"new")
    new = paper_of(sample.seat)
    lines = for_phone([old, new])
    assert [line["symbol"] for line in lines[old.pk]] == ["data:image/png;base64,b2xk", "", "", ""]
    assert lines[new.pk][0]["symbol"] == "data:image/png;base64,bmV3"


def test_a_local_name_follows_its_candidate_but_never_passes_to_a_namesake(sample):
    for serial, (name, party) in enumerate([("Asha", "RED"), ("Ram", "IND"), ("Ram", "IND")], 1):
        Lettering.objects.create(seat=sample.seat, serial=serial, name=name, party=party, local_name=f"नाम {serial}")
    restand(sample.seat, ("Asha", "RED"), ("Ram", "IND"), ("Ram", "IND"))
    assert [line["local_name"] for line in paper_of(sample.seat).lines] == ["नाम 1", "नाम 2", "नाम 3", ""]
    restand(sample.seat, ("New", "BLUE"), ("Asha", "RED"), ("Ram", "IND"), ("Ram", "IND"))
    assert [line["local_name"] for line in paper_of(sample.seat).lines] == ["", "नाम 1", "", "", ""]


def test_many_seats_take_as_few_queries_as_one(sample, django_assert_max_num_queries):
    with django_assert_max_num_queries(7):
        assert len(current_papers(Seat.objects.all())) == 2
