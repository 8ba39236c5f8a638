from django.db import connection
from django.db.models import Func, JSONField, TextField, Value
from django.db.models.functions import Cast

from foundation.erasing import erases
from foundation.models import Study
from surveys.models import BackCheck, FormVersion, Visit
from surveys.questionnaires.identifying import identifying_questions


@erases("Locations, interviewers' notes and free-text answers")
def erase_visits(study: Study) -> None:
    visits = Visit.objects.filter(wave__study=study)
    visits.update(latitude=None, longitude=None, note="")
    for name in identifying_questions(FormVersion.objects.filter(wave__study=study)):
        if connection.vendor == "sqlite":
            without = Func("answers", Value(f'$."{name}"'), function="json_remove", output_field=JSONField())
        else:
            without = Func("answers", Cast(Value(name), TextField()), function="jsonb_delete", output_field=JSONField())
        visits.filter(answers__has_key=name).update(answers=without)


@erases("Conflicting and unreadable copies of visits, and the answers given to back-checks")
def erase_copies(study: Study) -> None:
    study.stray_records.all().delete()
    BackCheck.objects.filter(visit__wave__study=study).update(comparison=[])
