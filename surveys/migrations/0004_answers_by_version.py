"""Census mappings and chances of voting were kept by code, whatever the code meant. Tie them to the labels that were on
the page when they were saved, and have each weighted wave's tables made again under today's rules.
"""

from unicodedata import normalize

from django.db import migrations
from django.utils import timezone


def labels_shown(wave, name, saved):
    """For each code of a question, its labels when the `saved` audit entry was made, and the key of that meaning."""
    first_seen, shown = {}, {}
    for form in wave.forms.filter(created_at__lte=saved.at if saved else timezone.now()).order_by("number"):
        lists = [each["list"] for each in form.definition["questions"] if each["name"] == name and "list" in each]
        for choice in form.definition["lists"][lists[0]] if lists else ():
            code, label = choice["name"], folded(choice["label"][0])
            keys = first_seen.setdefault(code, {label: code})
            shown[code] = label, keys.setdefault(label, f"{code}@{form.number}")
    return shown


def folded(text):
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(" .?:।") or text


def tie_to_labels(apps, schema_editor):
    entries = apps.get_model("foundation", "AuditEntry").objects.order_by("pk")
    for row in apps.get_model("surveys", "CategoryMap").objects.all():
        mapped = {"action": "Mapped answers to the census", "detail": f"{row.wave.name}: {row.variable}"}
        shown = labels_shown(row.wave, row.question, entries.filter(study=row.wave.study, **mapped).last())
        row.categories = {shown[code][1]: category for code, category in row.categories.items() if code in shown}
        row.save()
    for plan in apps.get_model("surveys", "WeightingPlan").objects.all():
        saved = entries.filter(study=plan.study, action="Saved the weighting options").last()
        plan.chances = {
            label: plan.chances[code]
            for wave in plan.study.waves.order_by("pk")
            for code, (label, _) in (
                labels_shown(wave, plan.likelihood_question, saved)
                or labels_shown(wave, plan.likelihood_question, None)
            ).items()
            if code in plan.chances
        }
        plan.save()


def tabulate_again(apps, schema_editor):
    for analysis in apps.get_model("surveys", "Analysis").objects.all():
        apps.get_model("foundation", "Job").objects.create(
            study=analysis.wave.study,
            function="weight-again",
            title=f"Weighting {analysis.wave.name}"[:200],
            arguments={"wave_id": analysis.wave_id},
        )


class Migration(migrations.Migration):
    dependencies = [("surveys", "0003_verdicts"), ("foundation", "0002_typed_reasons_and_scheduled_jobs")]

    operations = [
        migrations.RunPython(tie_to_labels, migrations.RunPython.noop),
        migrations.RunPython(tabulate_again, migrations.RunPython.noop),
    ]
