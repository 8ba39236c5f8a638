"""Move what a poll forecast hid among its settings into its columns, and keep each file's picture as a plot."""

from django.db import migrations


def fill(apps, schema_editor):
    runs = apps.get_model("forecasting", "Run").objects
    folders = set(apps.get_model("forecasting", "PollFolder").objects.values_list("pk", flat=True))
    waves = apps.get_model("sampling", "Wave").objects
    for run in list(runs.filter(settings__has_key="folder").only("settings")):
        settings = run.settings
        folder, example, day = settings.pop("folder"), settings.pop("example", False), settings.pop("day", None)
        run.own_waves.set(waves.filter(pk__in=settings.pop("own_waves", ())))
        runs.filter(pk=run.pk).update(
            kind="polls", poll_folder=folder if folder in folders else None, example=example, day=day, settings=settings
        )
    files = apps.get_model("forecasting", "PollFile").objects
    for pk, svg in list(files.exclude(picture="").values_list("pk", "picture")):
        files.filter(pk=pk).update(plot={"type": "drawn", "title": "The polls", "svg": svg})


class Migration(migrations.Migration):
    dependencies = [("forecasting", "0005_run_columns")]

    operations = [migrations.RunPython(fill)]
