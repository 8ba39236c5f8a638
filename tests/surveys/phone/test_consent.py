"""Only someone who agreed to be interviewed has their place recorded."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from surveys.intake.records import digest_of, read_record
from surveys.models import Outcome, StrayRecord, Visit

PLACE = {"latitude": 26.54321, "longitude": 80.98765}
COUNT_FIXES = """() => {
    const locate = navigator.geolocation.getCurrentPosition.bind(navigator.geolocation);
    window.asked = window.found = 0;
    navigator.geolocation.getCurrentPosition = (use) => {
        asked += 1;
        locate((place) => (use(place), (found += 1)));
    };
}"""


@pytest.mark.parametrize("outcome", Outcome.values)
def test_the_server_keeps_a_place_only_with_consent(field, outcome):
    record = field.record(outcome=outcome, **PLACE)
    assert field.send(record) + field.send(record) == ["stored", "duplicate"]
    kept = PLACE if outcome in ("interviewed", "partial", "not_eligible") else dict.fromkeys(PLACE)
    assert Visit.objects.values(*PLACE).get() == kept


def test_a_conflicting_or_unreadable_refusal_keeps_no_place_either(field):
    refusal = field.record(outcome="refused", **PLACE)
    assert field.send(refusal, refusal | {"note": "Again"}, refusal | {"booth": 0}) == [
        "stored",
        "conflict",
        "unreadable",
    ]
    assert "26.54" not in str(list(StrayRecord.objects.values()))


def test_the_phone_looks_for_its_place_only_after_consent_and_forgets_it_on_withdrawal(new_phone, fieldwork, card):
    phone = new_phone(permissions=["geolocation"], geolocation=PLACE).sign_in(card)
    phone.go_offline()
    phone.page.evaluate(COUNT_FIXES)
    phone.tap("Booth 007", "North voter 0", "Not at home", "Save", "North voter 1", "Start interview")
    phone.sees("May I begin?")
    phone.tap("No", "Save", "North voter 2", "Start interview")
    phone.sees("May I begin?")
    assert phone.page.evaluate("[asked, found]") == [0, 0]
    phone.tap("Yes")
    phone.page.wait_for_function("() => found === 1")
    phone.tap("Back", "No", "Save")
    phone.sees("Unsent: 3")
    assert "26.54" not in str(phone.stored())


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
