from io import StringIO

from django.core.management import call_command

from surveys import snapshots
from surveys.estimates.responses import model_inputs
from tests.cast import finish

PERSONAL = ["North voter", "Lotus Lane", "XYZ0001", "Behind the well", "Call 555", "26.54321", "Second thoughts"]


def dump():
    call_command("dumpdata", stdout=(text := StringIO()))
    return text.getvalue()


def test_erasure_removes_personal_data_and_leaves_the_analysis_working(field, study, sample, signed_in):
    sample.booth.people.update(house="Lotus Lane", voter_id="XYZ0001")
    answers = {"sex": "female", "age": 30, "remark": "Call 555"}
    record = field.record(note="Behind the well", latitude=26.54321, longitude=80, answers=answers)
    field.send(record, record | {"note": "Second thoughts"}, field.record(1, vote=2))
    before, personal = model_inputs(snapshots.take(sample.wave))[0], [*PERSONAL, sample.wave.person_seed]
    director = signed_in("director")

    assert "Nothing was erased" in director.post(study.url("erase"), {"name": "another"}).text
    assert all(words in dump() for words in personal)
    assert "Backups made before" in finish(director, director.post(study.url("erase"), {"name": study.name})).text
    assert [words for words in personal if words in dump()] == []
    assert not sample.booth.people.exclude(serial=None).exists()
    assert sample.wave.visits.get(pk=record["id"]).answers == {"sex": "female", "age": 30}
    sample.wave.snapshots.all().delete()
    assert model_inputs(snapshots.take(sample.wave))[0].equals(before)
