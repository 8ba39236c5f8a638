"""Each stored winner becomes its seat's only line in the count. Scores stay as they are, so no key is needed."""

from django.db import migrations

from elections.migrations._count import add_lines
from elections.migrations._labels import settle


def move_winners(apps, editor):
    houses = apps.get_model("elections", "House").objects
    for result in apps.get_model("forecasting", "Result").objects.order_by("pk"):
        add_lines(apps, result.study_id, result.winners)
        if not houses.filter(study=result.study_id).exists():
            houses.create(study_id=result.study_id, name=result.study.name)
    settle(editor)


class Migration(migrations.Migration):
    dependencies = [("forecasting", "0007_no_stored_pictures"), ("elections", "0004_series_and_count")]

    operations = [migrations.RunPython(move_winners), migrations.DeleteModel("Result")]
