"""A candidate's row lasts through corrections, and holds what the ballot shows of them."""

from django.db import migrations, models


def text(help_text):
    return models.TextField(blank=True, help_text=help_text)


class Migration(migrations.Migration):
    dependencies = [("elections", "0004_series_and_count")]

    operations = [
        migrations.AddField("seat", "nota_name", text("The line for choosing nobody, in the script of the ballot.")),
        migrations.AddField("seat", "nota_symbol", text("A symbol's name, if that line has its own here.")),
        migrations.AddField("candidate", "local_name", text("In the script of the ballot.")),
        migrations.AddField("candidate", "symbol", text("A symbol's name. Blank for the party's.")),
        migrations.AddField("candidate", "former_names", models.JSONField(default=list)),
        migrations.AddField("candidate", "withdrawn", models.BooleanField(default=False)),
        migrations.RemoveConstraint("candidate", "one_candidate_a_serial"),
        migrations.AddConstraint(
            "candidate",
            models.UniqueConstraint(
                fields=("seat", "serial"), condition=models.Q(withdrawn=False), name="one_candidate_a_serial"
            ),
        ),
    ]
