"""The official votes become lines of the count that have no seat: each party's total in its state."""

from django.db import migrations

from elections.migrations._count import add_lines
from elections.migrations._labels import settle


def move_votes(apps, editor):
    votes = apps.get_model("surveys", "OfficialVotes").objects
    for study in sorted(set(votes.values_list("study", flat=True))):
        add_lines(apps, study, list(votes.filter(study=study).order_by("pk").values("state", "party", "votes")))
    settle(editor)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0008_rows_for_states"), ("elections", "0004_series_and_count")]

    operations = [migrations.RunPython(move_votes), migrations.DeleteModel("OfficialVotes")]
