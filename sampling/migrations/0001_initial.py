import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('elections', '0001_initial'),
        ('foundation', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Area',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('seat', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='elections.seat')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='areas', to='foundation.study')),
                ('supervisor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='areas', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Wave',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('post_poll', 'Post-poll'), ('pre_election', 'Pre-election'), ('exit_poll', 'Exit poll')], default='post_poll', max_length=16)),
                ('revisits', models.ForeignKey(blank=True, help_text='For a panel.', null=True, on_delete=django.db.models.deletion.RESTRICT, to='sampling.wave')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='waves', to='foundation.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='SampledBooth',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('active', 'Active'), ('reserve', 'Reserve'), ('replaced', 'Replaced')], default='active', max_length=8)),
                ('seat_probability', models.FloatField()),
                ('segment_probability', models.FloatField(default=1)),
                ('booth_probability', models.FloatField()),
                ('take', models.PositiveSmallIntegerField(help_text='How many people to draw.')),
                ('interval', models.PositiveSmallIntegerField(help_text='In an exit poll, every k-th voter is asked.', null=True)),
                ('booth', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='samples', to='elections.booth')),
                ('interviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='booths', to=settings.AUTH_USER_MODEL)),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='booths', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='Person',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('probability', models.FloatField(help_text='Given the booth.')),
                ('serial', models.PositiveIntegerField(null=True)),
                ('name', models.TextField(blank=True)),
                ('relative', models.TextField(blank=True)),
                ('house', models.TextField(blank=True)),
                ('voter_id', models.TextField(blank=True)),
                ('age', models.PositiveSmallIntegerField(null=True)),
                ('sex', models.CharField(blank=True, help_text='female, male, other or blank.', max_length=8)),
                ('earlier', models.ForeignKey(help_text='In a panel, the same person before.', null=True, on_delete=django.db.models.deletion.RESTRICT, to='sampling.person')),
                ('booth', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='people', to='sampling.sampledbooth')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('booth', 'serial'), name='one_person_a_serial')],
            },
        ),
        migrations.AddConstraint(
            model_name='sampledbooth',
            constraint=models.UniqueConstraint(fields=('wave', 'booth'), name='a_booth_once_a_wave'),
        ),
    ]
