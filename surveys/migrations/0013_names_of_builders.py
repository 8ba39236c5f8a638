"""A download names the task that makes it, as a job does."""

from django.db import migrations, models

NAMES = {"surveys.exports.answers.build": "answers-file", "forecasting.runs.folders.build_download": "project-folder-file"}


def rename(apps, editor):
    for path, name in NAMES.items():
        apps.get_model("surveys", "Download").objects.filter(builder=path).update(builder=name)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0012_lines_point_at_candidates")]

    operations = [
        migrations.AlterField(
            "download", "builder", models.CharField(max_length=200, help_text="The name of the task that makes it.")
        ),
        migrations.RunPython(rename),
    ]
