from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0010_pooled_analyses")]

    operations = [
        migrations.RemoveField("analysis", "snapshot"),
        migrations.AlterField(
            "analysis", "study", models.ForeignKey("foundation.study", models.CASCADE, related_name="analyses")
        ),
        migrations.AlterField(
            "analysis", "wave", models.OneToOneField("sampling.wave", models.CASCADE, null=True, related_name="analysis")
        ),
    ]
