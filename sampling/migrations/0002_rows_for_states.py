from django.db import migrations, models

from elections.migrations._labels import pointing


class Migration(migrations.Migration):
    dependencies = [("sampling", "0001_initial"), ("elections", "0003_rows_for_names")]

    operations = [
        migrations.RemoveConstraint("statedraw", "one_draw_a_state"),
        *pointing("sampling", "statedraw", "state", "wave__study"),
        migrations.AddConstraint("statedraw", models.UniqueConstraint(fields=("wave", "state"), name="one_draw_a_state")),
        *pointing("sampling", "area", "state"),
        *pointing("sampling", "posting", "state"),
    ]
