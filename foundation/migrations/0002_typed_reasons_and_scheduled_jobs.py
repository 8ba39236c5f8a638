import re

from django.db import migrations, models

BEFORE_THE_REASON = {"Set an interviewer's work aside": r".*?, \d+ visits", "Replaced a booth": r".*? by booth .*?"}


def separate_reasons(apps, schema_editor):
    for entry in apps.get_model("foundation", "AuditEntry").objects.filter(action__in=BEFORE_THE_REASON):
        if parts := re.fullmatch(f"({BEFORE_THE_REASON[entry.action]}): (.*)", entry.detail, re.DOTALL):
            entry.detail, entry.reason = parts.groups()
            entry.save()


def erase_again(apps, schema_editor):
    """Release 0.1.0's erasure left typed reasons, and flags that gave a listed age."""
    for study in apps.get_model("foundation", "Study").objects.exclude(erased_at=None):
        study.jobs.create(function="erase", title="Erasing personal data")


class Migration(migrations.Migration):

    dependencies = [
        ('foundation', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='auditentry',
            name='reason',
            field=models.TextField(blank=True, default='', help_text='As someone typed it. Erasure removes it.'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'waiting'), ('user', None)), fields=('study', 'function', 'arguments', 'due_at'), name='a_scheduled_job_once'),
        ),
        migrations.RunPython(separate_reasons, migrations.RunPython.noop),
        migrations.RunPython(erase_again, migrations.RunPython.noop),
    ]
