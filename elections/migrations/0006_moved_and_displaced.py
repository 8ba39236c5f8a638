"""A past result that another has displaced is marked, and gets back the number that it was published under."""

import re

from django.db import migrations, models

from elections.migrations._labels import settle


def mark(apps, editor):
    results, seats = (apps.get_model("elections", model).objects for model in ("PastResult", "Seat"))
    for state, seat in set(results.filter(seat__startswith="old ").values_list("state", "seat")):
        if not seats.filter(state=state, number=seat).exists():
            results.filter(state=state, seat=seat).update(seat=re.sub("^(old )+", "", seat), displaced=True)
    settle(editor)


class Migration(migrations.Migration):
    dependencies = [("elections", "0005_lasting_candidates")]

    operations = [
        migrations.AddField(
            "seat", "moved_at", models.DateTimeField(null=True, editable=False, help_text="When it last changed houses.")
        ),
        migrations.AddField(
            "pastresult",
            "displaced",
            models.BooleanField(default=False, help_text="Today's seat of this number is another place."),
        ),
        migrations.RunPython(mark),
    ]
