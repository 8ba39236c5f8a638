from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("forecasting", "0006_fill_run_columns")]

    operations = [migrations.RemoveField(model_name="pollfile", name="picture")]
