import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('foundation', '0003_customs'),
    ]

    operations = [
        migrations.AddField(
            model_name='study',
            name='watched_by',
            field=models.ForeignKey(editable=False, help_text='If given, this is no survey: it only holds another election, which that study forecasts from polls.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='foundation.study'),
        ),
    ]
