from django.db import migrations

from elections.migrations._labels import pointing


class Migration(migrations.Migration):
    dependencies = [("surveys", "0007_ink_not_asked"), ("elections", "0003_rows_for_names")]

    operations = pointing("surveys", "officialturnout", "state")
