import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('sampling', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('budget', models.FloatField()),
                ('seat_cost', models.FloatField(verbose_name='cost of a seat')),
                ('booth_cost', models.FloatField(verbose_name='cost of a booth')),
                ('interview_cost', models.FloatField(verbose_name='cost of an interview')),
                ('booth_history', models.BooleanField(default=True, verbose_name="we will get the sampled booths' past results")),
                ('election_before', models.FileField(blank=True, upload_to='plans')),
                ('stored_trials', models.JSONField(default=list)),
                ('rehearsals', models.PositiveSmallIntegerField(default=0)),
                ('seats', models.PositiveIntegerField(default=0, help_text='In the election that was rehearsed.')),
                ('wave', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='plan', to='sampling.wave')),
            ],
        ),
    ]
