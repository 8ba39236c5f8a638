import hashlib
import json

from django.db import migrations, models

CONSENTING = ("interviewed", "partial")


def clear_places(apps, schema_editor):
    """Digests of visits stay as they are, so that a phone's resend is still a duplicate."""
    visits, strays = (apps.get_model("surveys", name).objects for name in ("Visit", "StrayRecord"))
    visits.exclude(outcome__in=CONSENTING).exclude(latitude=None, longitude=None).update(latitude=None, longitude=None)
    for stray in strays.filter(content__regex='"(latitude|longitude)"').order_by("pk"):
        record = json.loads(stray.content)
        if record.get("outcome") in CONSENTING:
            continue
        kept = {name: value for name, value in record.items() if name not in ("latitude", "longitude")}
        stray.content = json.dumps(kept, sort_keys=True)
        stray.digest = hashlib.sha256(stray.content.encode()).hexdigest()
        if strays.filter(study=stray.study_id, digest=stray.digest).exclude(pk=stray.pk).exists():
            stray.delete()  # it differed from another only in its place
        else:
            stray.save()


class Migration(migrations.Migration):
    dependencies = [("surveys", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="visit",
            name="clock_skew",
            field=models.FloatField(default=0, help_text="Seconds by which that clock was behind at the start."),
        ),
        migrations.RunPython(clear_places, migrations.RunPython.noop),
    ]
