import django.db.models.deletion
from django.db import migrations, models


def mark_shown(apps, schema_editor):
    """What a small team has had, and what has been shared, is what later snapshots are compared with."""
    snapshots = apps.get_model("surveys", "Snapshot").objects
    shared = apps.get_model("forecasting", "Run").objects.filter(release__isnull=False).values("snapshots")
    snapshots.filter(wave__study__small_team=True).update(shown=True)
    snapshots.filter(pk__in=shared).update(shown=True)


class Migration(migrations.Migration):
    dependencies = [
        ("surveys", "0005_shown_snapshots"),
        ("forecasting", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="release",
            name="in_place_of",
            field=models.OneToOneField(
                help_text="The run that would have given votes away.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="shared_as",
                to="forecasting.run",
            ),
        ),
        migrations.RunPython(mark_shown, migrations.RunPython.noop),
    ]
