from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('sampling', '0002_rows_for_states'),
    ]

    operations = [
        migrations.AddField(
            model_name='wave',
            name='left_out',
            field=models.BooleanField(default=False, help_text='Of projections and pooled tables, by an analyst.'),
        ),
    ]
