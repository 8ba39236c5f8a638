"""Turning a column of labels into a key to a state's or a party's row. Migrations depend on it, so it must not change."""

from django.db import migrations, models

from foundation.tables.layout import plain


def row_for(apps, kind, study, label, alike=True):
    """The row of that name or, with `alike`, of one that differs only in case and punctuation. It is made if new."""
    rows = apps.get_model("elections", kind).objects.filter(study=study)
    found = rows.filter(name=label).values_list("pk", flat=True).first()
    if found is None and alike:
        same = [(name, pk) for pk, name in rows.values_list("pk", "name") if plain(name) == plain(label)]
        found = max(same)[1] if same else None
    return found or rows.create(study_id=study, name=label, **({"key": label} if kind == "state" else {})).pk


def pointing(app, model, kind, study="study", related_name="+", alike=True):
    """The operations that replace the model's text column `kind`. `study` is the lookup of a row's study."""

    def fill(apps, editor):
        rows = apps.get_model(app, model).objects.order_by()
        for pk, label in sorted(rows.values_list(study, "label").distinct()):
            rows.filter(**{study: pk, "label": label}).update(**{kind: row_for(apps, kind, pk, label, alike)})
        settle(editor)

    def key(**options):
        return models.ForeignKey(f"elections.{kind}", models.RESTRICT, related_name=related_name, **options)

    return [
        migrations.RenameField(model, kind, "label"),
        migrations.AddField(model, kind, key(null=True)),
        migrations.RunPython(fill),
        migrations.RemoveField(model, "label"),
        migrations.AlterField(model, kind, key()),
    ]


def settle(editor):
    """PostgreSQL alters no table whose keys are still to be checked."""
    if editor.connection.vendor == "postgresql":
        editor.connection.check_constraints()
