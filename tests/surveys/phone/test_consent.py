"""Only someone who agreed to be interviewed has their place recorded."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from surveys.intake.records import digest_of, read_record
from surveys.models import Outcome, StrayRecord, Visit

PLACE = {"latitude": 26.54321, "longitude": 80.98765}


@pytest.mark.parametrize("outcome", Outcome.values)
def test_the_server_keeps_a_place_only_with_consent(field, outcome):
    record = field.record(outcome=outcome, **PLACE)
    assert field.send(record) + field.send(record) == ["stored", "duplicate"]
    kept = PLACE if outcome in ("interviewed", "partial") else dict.fromkeys(PLACE)
    assert Visit.objects.values(*PLACE).get() == kept


def test_places_stored_without_consent_are_cleared_and_a_resend_is_still_a_duplicate(field, study, cast):
    refusal, interview = field.record(0, outcome="refused", **PLACE), field.record(1, **PLACE)
    field.send(refusal, interview)
    Visit.objects.filter(pk=refusal["id"]).update(**PLACE, digest=digest_of(read_record(refusal)))
    for place, copy in enumerate([refusal, refusal | {"latitude": 26.54322}, interview]):
        content = json.dumps(copy, sort_keys=True)
        StrayRecord.objects.create(study=study, sender=cast.interviewer, digest=place, content=content)

    import_module("surveys.migrations.0002_no_place_without_consent").clear_places(apps, None)

    assert dict(Visit.objects.values_list("outcome", "latitude")) == {"refused": None, "interviewed": 26.54321}
    copies = [json.loads(stray.content) for stray in StrayRecord.objects.order_by("pk")]
    assert copies == [{name: value for name, value in refusal.items() if name not in PLACE}, interview]
    assert field.send(refusal) == ["duplicate"]
