from django.db import migrations, models


def fill(apps, schema_editor):
    analyses = apps.get_model("surveys", "Analysis").objects
    for pk, study, snapshot in list(analyses.values_list("pk", "wave__study", "snapshot")):
        analyses.filter(pk=pk).update(study=study)
        analyses.only("pk").get(pk=pk).snapshots.add(snapshot)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("surveys", "0009_votes_join_the_count"), ("foundation", "0007_uploads_know_their_page")]

    operations = [
        migrations.AddField(
            "analysis", "study", models.ForeignKey("foundation.study", models.CASCADE, null=True, related_name="analyses")
        ),
        migrations.AddField("analysis", "snapshots", models.ManyToManyField("surveys.snapshot", related_name="+")),
        migrations.AddField(
            "analysis",
            "stamps",
            models.JSONField(default=dict, help_text="Of its inputs, to tell when they have changed."),
        ),
        migrations.AddField(
            "download",
            "stamps",
            models.JSONField(default=dict, help_text="Of an answers export's inputs, to tell when they have changed."),
        ),
        migrations.RunPython(fill),
    ]
