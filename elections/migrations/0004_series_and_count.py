import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("elections", "0003_rows_for_names"),
        ("foundation", "0007_uploads_know_their_page"),
    ]

    operations = [
        migrations.AddField(
            model_name="pastresult",
            name="held",
            field=models.CharField(
                blank=True, help_text="1974, 1974-02 or 1974-02-28. Blank is the latest.", max_length=10
            ),
        ),
        migrations.CreateModel(
            name="CountLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.TextField(blank=True)),
                ("round", models.PositiveSmallIntegerField(default=1, help_text="2 for a run-off.")),
                ("candidate", models.TextField(blank=True)),
                (
                    "serial",
                    models.PositiveSmallIntegerField(
                        help_text="The place on the ballot, if the count gives it.", null=True
                    ),
                ),
                ("votes", models.PositiveBigIntegerField()),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="elections.party"
                    ),
                ),
                (
                    "state",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="elections.state"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="count", to="foundation.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CountTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("measure", models.TextField(help_text="votes, seats, or a question.")),
                ("outcome", models.TextField(help_text="A party, under any of its spellings, or an answer.")),
                ("value", models.FloatField()),
                (
                    "house",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="totals", to="elections.house"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
