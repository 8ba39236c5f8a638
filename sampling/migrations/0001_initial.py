import django.db.models.deletion
import foundation.dates
import sampling.models.sample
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
            name='Posting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('interviewer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='postings', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='postings', to='foundation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Wave',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('post_poll', 'Post-poll'), ('pre_election', 'Pre-election'), ('exit_poll', 'Exit poll')], default='post_poll', max_length=16)),
                ('field_days', models.PositiveSmallIntegerField(default=3, help_text='Days after polling before a booth is late.')),
                ('ends_on', models.DateField(blank=True, help_text='If every booth has the same last day.', null=True, validators=[foundation.dates.plausible_year])),
                ('stored_design', models.JSONField(null=True)),
                ('seed', models.CharField(default=sampling.models.sample.new_seed, help_text='Picks seats, segments and booths.', max_length=100)),
                ('person_seed', models.CharField(default=sampling.models.sample.new_seed, help_text='Picks people. It is never shown.', max_length=100)),
                ('erased_seed_hash', models.CharField(blank=True, max_length=64)),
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
                ('status', models.CharField(choices=[('active', 'Active'), ('replaced', 'Replaced')], default='active', max_length=8)),
                ('seat_probability', models.FloatField()),
                ('segment_probability', models.FloatField(default=1)),
                ('booth_probability', models.FloatField()),
                ('take', models.PositiveSmallIntegerField(help_text='How many people to draw.')),
                ('interval', models.PositiveSmallIntegerField(help_text='In an exit poll, every k-th voter is asked.', null=True)),
                ('first_voter', models.PositiveSmallIntegerField(help_text='In an exit poll, where the count starts.', null=True)),
                ('list_length', models.PositiveIntegerField(help_text='How many names its people were drawn from.', null=True)),
                ('struck_off', models.JSONField(default=list, help_text='Drawn serial numbers that the list marks as deleted.')),
                ('reason', models.TextField(blank=True, help_text='Why it was replaced.')),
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
                'indexes': [models.Index(condition=models.Q(('name', '')), fields=['booth'], name='people_to_key')],
                'constraints': [models.UniqueConstraint(fields=('booth', 'serial'), name='one_person_a_serial')],
            },
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.TextField(blank=True)),
                ('name', models.TextField(blank=True)),
                ('electors', models.PositiveIntegerField(null=True)),
                ('booths', models.PositiveIntegerField(null=True)),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='elections.seat')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('seat', 'number'), name='one_segment_a_number')],
            },
        ),
        migrations.CreateModel(
            name='StateDraw',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('stored_sample', models.JSONField()),
                ('revision', models.PositiveIntegerField(default=0, help_text='Shows a job that the draw changed while it worked.')),
                ('frozen_at', models.DateTimeField(help_text='From then on, its seats and its design are fixed.', null=True)),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='draws', to='sampling.wave')),
            ],
            options={
                'ordering': ['state'],
                'constraints': [models.UniqueConstraint(fields=('wave', 'state'), name='one_draw_a_state')],
            },
        ),
        migrations.AddConstraint(
            model_name='sampledbooth',
            constraint=models.UniqueConstraint(fields=('wave', 'booth'), name='a_booth_once_a_wave'),
        ),
    ]
