"""States, parties and houses become rows. A study's seats are all of one house, as its projections took them to be."""

from django.db import migrations, models

from elections.migrations._labels import pointing, row_for, settle


def house_the_seats(apps, editor):
    seats = apps.get_model("elections", "Seat").objects
    for study in apps.get_model("foundation", "Study").objects.filter(pk__in=seats.values("study")):
        house = apps.get_model("elections", "House").objects.create(study=study, name=study.name)
        seats.filter(study=study).update(house=house)
    settle(editor)


def keep_spellings(apps, editor):
    for agreed in apps.get_model("elections", "Spelling").objects.order_by("pk"):
        study, kind = agreed.study_id, agreed.kind
        if not apps.get_model("elections", kind).objects.filter(study=study, name=agreed.variant).exists():
            row = {f"{kind}_id": row_for(apps, kind, study, agreed.standard)}
            apps.get_model("elections", "Alias").objects.create(study_id=study, spelling=agreed.variant, **row)
    settle(editor)


def table(name, related_name, fields, constraints, ordering):
    own = [
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("study", models.ForeignKey("foundation.study", models.CASCADE, related_name=related_name)),
    ]
    return migrations.CreateModel(name, [*own, *fields.items()], {"ordering": [ordering], "constraints": constraints})


def unique(name, field="name", **condition):
    return models.UniqueConstraint(fields=("study", field), name=name, condition=models.Q(**condition) or None)


class Migration(migrations.Migration):
    dependencies = [("elections", "0002_initial"), ("foundation", "0001_initial")]

    operations = [
        table(
            "State",
            "states",
            {
                "name": models.TextField(),
                "key": models.TextField(
                    help_text="Its first name, which random draws go on hashing, so that they repeat."
                ),
            },
            [unique("one_state_a_name")],
            "name",
        ),
        table(
            "Party",
            "parties",
            {
                "name": models.TextField(),
                "full_name": models.TextField(blank=True),
                "colour": models.CharField(
                    max_length=7, blank=True, help_text="Such as #ff9933. Blank leaves it to Postpoll."
                ),
                "symbol": models.TextField(
                    blank=True, help_text="A symbol's name. Blank for the symbol named after the party."
                ),
            },
            [unique("one_party_a_name")],
            "name",
        ),
        table(
            "Alias",
            "aliases",
            {
                "state": models.ForeignKey("elections.state", models.CASCADE, null=True, related_name="aliases"),
                "party": models.ForeignKey("elections.party", models.CASCADE, null=True, related_name="aliases"),
                "spelling": models.TextField(),
                "former": models.BooleanField(
                    default=False, help_text="It was once the name, so stored files may hold it."
                ),
            },
            [
                unique("one_state_a_spelling", "spelling", party=None),
                unique("one_party_a_spelling", "spelling", state=None),
            ],
            "pk",
        ),
        table(
            "House",
            "houses",
            {
                "name": models.TextField(),
                "stored_rule": models.JSONField(default=dict, help_text="The fields of a SeatRule."),
            },
            [unique("one_house_a_name")],
            "pk",
        ),
        migrations.AddField("seat", "members", models.PositiveSmallIntegerField(default=1, help_text="How many it elects.")),
        migrations.AddField(
            "seat", "house", models.ForeignKey("elections.house", models.RESTRICT, related_name="seats", null=True)
        ),
        migrations.RunPython(house_the_seats),
        migrations.AlterField("seat", "house", models.ForeignKey("elections.house", models.RESTRICT, related_name="seats")),
        migrations.RemoveConstraint("seat", "one_seat_a_number"),
        *pointing("elections", "seat", "state", related_name="seats", alike=False),
        migrations.AddConstraint(
            "seat", models.UniqueConstraint(fields=("study", "state", "number"), name="one_seat_a_number")
        ),
        *pointing("elections", "candidate", "party", "seat__study", "candidates", alike=False),
        *pointing("elections", "pastresult", "state"),
        *pointing("elections", "pastresult", "party"),
        *pointing("elections", "transfer", "state"),
        *pointing("elections", "censusshare", "state"),
        *pointing("elections", "boothframe", "state"),
        *pointing("elections", "pastbooths", "state"),
        *pointing("elections", "boothresult", "party", "booth__seat__study"),
        migrations.RunPython(keep_spellings),
        migrations.DeleteModel("Spelling"),
        migrations.AlterModelOptions("seat", {"base_manager_name": "objects", "ordering": ["pk"]}),
    ]
