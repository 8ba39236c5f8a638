import foundation.dates
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Booth',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('segment', models.TextField(blank=True)),
                ('number', models.TextField()),
                ('name', models.TextField(blank=True)),
                ('electors', models.PositiveIntegerField(blank=True, null=True)),
                ('poll_date', models.DateField(blank=True, help_text="If not its seat's date.", null=True, validators=[foundation.dates.plausible_year])),
                ('status', models.CharField(choices=[('scheduled', 'Scheduled'), ('postponed', 'Postponed'), ('repoll', 'To be repeated'), ('cancelled', 'Cancelled')], default='scheduled', max_length=12)),
            ],
        ),
        migrations.CreateModel(
            name='BoothFrame',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('file', models.FileField(upload_to='frames')),
                ('sha256', models.CharField(max_length=64)),
                ('booths', models.PositiveIntegerField()),
                ('seats', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='BoothLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('doubtful', 'To confirm'), ('linked', 'Linked by name'), ('listed', 'From the booth list'), ('confirmed', 'Confirmed'), ('keyed', 'Keyed'), ('new', 'No past booth')], max_length=12)),
                ('suggestions', models.JSONField(default=list, help_text='Past booths with their votes, likeliest first.')),
                ('source', models.TextField(blank=True, help_text='The past booths taken, in words.')),
            ],
        ),
        migrations.CreateModel(
            name='BoothResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('party', models.TextField()),
                ('votes', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('serial', models.PositiveSmallIntegerField(help_text='The place on the ballot.')),
                ('name', models.TextField(blank=True)),
                ('party', models.TextField()),
                ('alliance', models.TextField(blank=True)),
            ],
            options={
                'ordering': ['seat_id', 'serial'],
            },
        ),
        migrations.CreateModel(
            name='CensusShare',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('variable', models.TextField()),
                ('category', models.TextField()),
                ('share', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='PastBooths',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('file', models.FileField(upload_to='frames')),
                ('sha256', models.CharField(max_length=64)),
                ('booths', models.PositiveIntegerField()),
                ('seats', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PastResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('seat', models.TextField()),
                ('name', models.TextField(blank=True)),
                ('candidate', models.TextField(blank=True)),
                ('party', models.TextField()),
                ('alliance', models.TextField(blank=True)),
                ('votes', models.PositiveIntegerField()),
                ('reservation', models.TextField(blank=True)),
                ('region', models.TextField(blank=True)),
                ('locality', models.TextField(blank=True)),
                ('phase', models.TextField(blank=True)),
                ('electors', models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Phase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('poll_date', models.DateField(blank=True, null=True, validators=[foundation.dates.plausible_year])),
                ('closed_at', models.DateTimeField(help_text='A closed phase still accepts late interviews.', null=True)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('number', models.TextField()),
                ('name', models.TextField(blank=True)),
                ('reservation', models.TextField(blank=True)),
                ('region', models.TextField(blank=True)),
                ('locality', models.TextField(blank=True)),
                ('electors', models.PositiveIntegerField(blank=True, null=True)),
                ('poll_date', models.DateField(blank=True, help_text="If not its phase's date.", null=True, validators=[foundation.dates.plausible_year])),
                ('status', models.CharField(choices=[('scheduled', 'Scheduled'), ('postponed', 'Postponed'), ('repoll', 'To be repeated'), ('cancelled', 'Cancelled')], default='scheduled', max_length=12)),
                ('provisional', models.BooleanField(default=False, help_text='The candidates are not final yet.')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='SeatCensusShare',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('variable', models.TextField()),
                ('category', models.TextField()),
                ('share', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='Spelling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('state', 'State'), ('party', 'Party')], max_length=8)),
                ('variant', models.TextField()),
                ('standard', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Transfer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('old_seat', models.TextField()),
                ('seat', models.TextField()),
                ('share', models.FloatField()),
            ],
        ),
    ]
