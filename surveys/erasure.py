from django.db import connection

from foundation.erasing import erases
from foundation.models import Study
from surveys.models import BackCheck, Visit
from surveys.questionnaires.identifying import harmless_questions

JSON_FUNCTIONS = {"sqlite": ("json_each", "json_group_object"), "postgresql": ("jsonb_each", "jsonb_object_agg")}


@erases("Locations, interviewers' notes and free-text answers")
def erase_visits(study: Study) -> None:
    Visit.objects.filter(wave__study=study).update(latitude=None, longitude=None, note="")
    each, gather = JSON_FUNCTIONS[connection.vendor]
    for wave in study.waves.all():
        harmless = list(harmless_questions(wave.forms.all())) or [""]
        names = ", ".join(["%s"] * len(harmless))
        connection.cursor().execute(
            f"""
            UPDATE surveys_visit
            SET answers = COALESCE((SELECT {gather}(key, value) FROM {each}(answers) WHERE key IN ({names})), '{{}}')
            WHERE wave_id = %s AND EXISTS (SELECT 1 FROM {each}(answers) WHERE key NOT IN ({names}))
            """,
            [*harmless, wave.pk, *harmless],
        )


@erases("Conflicting and unreadable copies of visits, and the answers given to back-checks")
def erase_copies(study: Study) -> None:
    study.stray_records.all().delete()
    BackCheck.objects.filter(visit__wave__study=study).update(comparison=[])
