from django.db import connection
from django.db.models import Func, JSONField, TextField, Value
from django.db.models.functions import Cast

from foundation.erasing import erases
from foundation.models import Study
from surveys.models import BackCheck, FormVersion, Visit
from surveys.models.visits import IDENTIFYING


@erases("Locations, interviewers' notes and free-text answers")
def erase_visits(study: Study) -> None:
    visits = Visit.objects.filter(wave__study=study)
    visits.update(latitude=None, longitude=None, note="")
    questions = (q for form in FormVersion.objects.filter(wave__study=study) for q in form.definition["questions"])
    for name in {question["name"] for question in questions if question["type"] in IDENTIFYING}:
        if connection.vendor == "sqlite":
            without = Func("answers", Value(f'$."{name}"'), function="json_remove", output_field=JSONField())
        else:
            without = Func("answers", Cast(Value(name), TextField()), function="jsonb_delete", output_field=JSONField())
        visits.filter(answers__has_key=name).update(answers=without)


@erases("Conflicting and unreadable copies of visits, and the answers given to back-checks")
def erase_copies(study: Study) -> None:
    study.stray_records.all().delete()
    BackCheck.objects.filter(visit__wave__study=study).update(comparison=[])
