from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("surveys", "0004_answers_by_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="snapshot",
            name="held_back",
            field=models.PositiveIntegerField(default=0, help_text="Interviews whose arrival or change it leaves out."),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="shown",
            field=models.BooleanField(
                default=False, help_text="Partners, the public or a small team have seen its figures."
            ),
        ),
    ]
