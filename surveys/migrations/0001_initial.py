import django.db.models.deletion
import surveys.ballots.fields
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('elections', '0001_initial'),
        ('foundation', '0001_initial'),
        ('sampling', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='BallotKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_key', models.TextField(help_text='An uncompressed P-256 point, in base64.')),
                ('backup_checked_at', models.DateTimeField(help_text='Real fieldwork opens only after this.', null=True)),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='ballot_key', to='foundation.study')),
            ],
        ),
        migrations.CreateModel(
            name='BallotPaper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('lines', models.JSONField(help_text='One object a candidate: serial, name, party, local_name, symbol (an id).')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='papers', to='elections.seat')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='BoothOutcomes',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('counts', models.JSONField(help_text="A sampled booth's id, and its count of each disposition.")),
                ('counted_at', models.DateTimeField(auto_now=True)),
                ('wave', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='booth_outcomes', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='CategoryMap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('variable', models.TextField()),
                ('question', models.TextField(blank=True, help_text='Blank if no question gives it.')),
                ('categories', models.JSONField(default=dict, help_text='By choice code. A number falls in the band that holds it.')),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='category_maps', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='Download',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=200)),
                ('purpose', models.CharField(blank=True, max_length=500)),
                ('builder', models.CharField(help_text='Dotted name of a function of (job, **arguments).', max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('status', models.CharField(choices=[('asked', 'Waiting for the director'), ('approved', 'Approved'), ('refused', 'Refused')], default='asked', max_length=8)),
                ('asked_at', models.DateTimeField(auto_now_add=True)),
                ('decided_at', models.DateTimeField(null=True)),
                ('name', models.CharField(blank=True, max_length=200)),
                ('file', models.FileField(blank=True, upload_to='downloads')),
                ('analyst', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='foundation.job')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='downloads', to='foundation.study')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='FormVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('definition', models.JSONField()),
                ('file', models.FileField(blank=True, help_text='The XLSForm as it was uploaded.', upload_to='questionnaires')),
                ('warnings', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='forms', to='sampling.wave')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Lettering',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('serial', models.PositiveSmallIntegerField()),
                ('name', models.TextField(blank=True)),
                ('party', models.TextField()),
                ('local_name', models.TextField(blank=True)),
                ('symbol', models.TextField(blank=True, help_text="A symbol's name. Blank for the symbol named after the party.")),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lettering', to='elections.seat')),
            ],
        ),
        migrations.CreateModel(
            name='OfficialTurnout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('sex', models.CharField(max_length=8)),
                ('turnout', models.FloatField()),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='turnouts', to='foundation.study')),
            ],
        ),
        migrations.CreateModel(
            name='OfficialVotes',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.TextField()),
                ('party', models.TextField()),
                ('votes', models.PositiveBigIntegerField()),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='official_votes', to='foundation.study')),
            ],
        ),
        migrations.CreateModel(
            name='SetAside',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('interviewer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='set_asides', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='set_asides', to='foundation.study')),
            ],
        ),
        migrations.CreateModel(
            name='SlipBatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('size', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('form', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='surveys.formversion')),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='surveys.ballotpaper')),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='slip_batches', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='Slip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=8)),
                ('state', models.CharField(choices=[('printed', 'Not keyed'), ('once', 'Keyed once'), ('disputed', 'The entries differ'), ('keyed', 'Keyed twice alike')], default='printed', max_length=8)),
                ('seal', models.BinaryField(default=b'')),
                ('twinned', models.BooleanField(default=False, help_text='A clerk has found a second slip with this code.')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='slips', to='foundation.study')),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='slips', to='surveys.slipbatch')),
            ],
        ),
        migrations.CreateModel(
            name='SlipEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seal', models.BinaryField()),
                ('clerk', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('slip', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='surveys.slip')),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(help_text='Of what went into it, with the ballots still sealed.', max_length=64)),
                ('interviews', models.PositiveIntegerField()),
                ('unopened', models.PositiveIntegerField(help_text='Ballots that are damaged, or marked for a withdrawn candidate.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='snapshots', to='sampling.wave')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Analysis',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('items', models.JSONField(help_text="What can be tabulated: each one's name and label.")),
                ('diagnosis', surveys.ballots.fields.EncryptedJSONField()),
                ('statement', models.JSONField(help_text='The methods, as pairs of heading and text.')),
                ('file', models.FileField(upload_to='analyses')),
                ('book', models.FileField(blank=True, upload_to='books')),
                ('wave', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='analysis', to='sampling.wave')),
                ('snapshot', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='surveys.snapshot')),
            ],
        ),
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('interviews', models.PositiveIntegerField()),
                ('suspicion', models.FloatField()),
                ('reasons', models.JSONField(default=list)),
                ('seats', models.JSONField(default=list, help_text='Where they have worked, which decides who supervises them.')),
                ('interviewer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='standings', to=settings.AUTH_USER_MODEL)),
                ('wave', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='standings', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='Symbol',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('png', models.BinaryField(help_text='Drawn afresh by us, so it holds nothing but pixels.')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='symbols', to='foundation.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.UUIDField(help_text='Made by the phone, so that resending is safe.', primary_key=True, serialize=False)),
                ('digest', models.CharField(help_text='Of the record as it was sent.', max_length=64)),
                ('outcome', models.CharField(choices=[('interviewed', 'Interviewed'), ('partial', 'Broken off'), ('refused', 'Refused'), ('not_home', 'Not at home'), ('call_back', 'Asked for a call-back'), ('moved', 'Moved'), ('dead', 'Dead'), ('not_found', 'Not found'), ('unable', 'Unable to answer')], max_length=12)),
                ('status', models.CharField(choices=[('accepted', 'Accepted'), ('doubtful', 'In doubt'), ('rejected', 'Rejected'), ('set_aside', 'Set aside'), ('quarantined', 'In quarantine'), ('practice', 'Practice')], default='accepted', max_length=12)),
                ('earlier_status', models.CharField(blank=True, help_text='What undoing a setting aside restores.', max_length=12)),
                ('flags', models.JSONField(default=dict, help_text="Each failed check's name, and its reason in plain words.")),
                ('suspicion', models.FloatField(default=0)),
                ('voted', models.BooleanField(help_text='What the person says.', null=True)),
                ('ink', models.CharField(blank=True, choices=[('visible', 'Visible'), ('not_visible', 'Not visible'), ('not_shown', 'Not shown')], max_length=12)),
                ('slip', models.CharField(blank=True, help_text='The code of a paper ballot.', max_length=32)),
                ('started_at', models.DateTimeField(help_text="By the phone's clock.", null=True)),
                ('clock_skew', models.FloatField(default=0, help_text='Seconds by which that clock was behind on receipt.')),
                ('received_at', models.DateTimeField()),
                ('field_day', models.DateField(help_text="In the study's time zone, with the skew corrected.")),
                ('duration', models.FloatField(help_text='Seconds, by a monotonic clock.', null=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('seal', models.BinaryField(default=b'')),
                ('note', models.TextField(blank=True)),
                ('timings', models.JSONField(default=dict)),
                ('answers', models.JSONField(default=dict)),
                ('booth', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='visits', to='sampling.sampledbooth')),
                ('device', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to='foundation.device')),
                ('form', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to='surveys.formversion')),
                ('interviewer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='visits', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to='surveys.ballotpaper')),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='visits', to='sampling.person')),
                ('reviewed_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('wave', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='visits', to='sampling.wave')),
            ],
        ),
        migrations.CreateModel(
            name='StrayRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('conflict', 'Differs from the visit already stored under its id'), ('unreadable', 'Could not be read')], max_length=12)),
                ('digest', models.CharField(max_length=64)),
                ('content', models.TextField(help_text='The record, as JSON.')),
                ('cause', models.TextField(blank=True)),
                ('settled', models.BooleanField(default=False)),
                ('received_at', models.DateTimeField(auto_now_add=True)),
                ('sender', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stray_records', to='foundation.study')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='conflicts', to='surveys.visit')),
            ],
        ),
        migrations.AddField(
            model_name='slip',
            name='visit',
            field=models.OneToOneField(help_text='Which has its mark.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='surveys.visit'),
        ),
        migrations.CreateModel(
            name='BackCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at_random', models.BooleanField(help_text='Only those drawn at random estimate how common faults are.')),
                ('verdict', models.CharField(choices=[('open', 'To do'), ('confirmed', 'Confirmed'), ('differs', 'Differs'), ('denied', 'No interview took place'), ('unreached', 'Could not be reached')], default='open', max_length=12)),
                ('comparison', models.JSONField(default=list, help_text='Each question, both answers, and whether they agree.')),
                ('booth', models.ForeignKey(help_text="The visit's, so that lists need not read it.", on_delete=django.db.models.deletion.CASCADE, to='sampling.sampledbooth')),
                ('visit', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='back_check', to='surveys.visit')),
            ],
        ),
        migrations.CreateModel(
            name='WeightingPlan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('nonresponse', models.BooleanField(default=True)),
                ('raking', models.JSONField(default=dict, help_text='The fields of a Weighting.')),
                ('to_turnout', models.BooleanField(default=False)),
                ('to_result', models.BooleanField(default=False)),
                ('likelihood_question', models.TextField(blank=True)),
                ('chances', models.JSONField(default=dict, help_text='Of voting, for each answer to that question.')),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='weighting_plan', to='foundation.study')),
            ],
        ),
        migrations.AddConstraint(
            model_name='ballotpaper',
            constraint=models.UniqueConstraint(fields=('seat', 'number'), name='one_paper_a_number'),
        ),
        migrations.AddConstraint(
            model_name='categorymap',
            constraint=models.UniqueConstraint(fields=('wave', 'variable'), name='one_map_a_variable'),
        ),
        migrations.AddConstraint(
            model_name='formversion',
            constraint=models.UniqueConstraint(fields=('wave', 'number'), name='one_form_a_number'),
        ),
        migrations.AddConstraint(
            model_name='setaside',
            constraint=models.UniqueConstraint(fields=('study', 'interviewer'), name='set_aside_once'),
        ),
        migrations.AddConstraint(
            model_name='standing',
            constraint=models.UniqueConstraint(fields=('wave', 'interviewer'), name='one_standing_a_wave'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['wave', 'status', 'outcome'], name='surveys_vis_wave_id_9825ae_idx'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['booth', 'person', 'status', 'outcome'], name='surveys_vis_booth_i_65ff40_idx'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['interviewer', 'wave', 'status', 'outcome'], name='surveys_vis_intervi_bce040_idx'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(condition=models.Q(('suspicion__gt', 0)), fields=['wave', '-suspicion'], name='flagged_visits'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(condition=models.Q(('slip', ''), _negated=True), fields=['slip', 'status', 'wave'], name='visits_by_slip'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(condition=models.Q(('slip', ''), _negated=True), fields=['paper', 'slip', 'status', 'wave', 'booth'], name='awaiting_slips'),
        ),
        migrations.AddConstraint(
            model_name='strayrecord',
            constraint=models.UniqueConstraint(fields=('study', 'digest'), name='a_stray_record_once'),
        ),
        migrations.AddIndex(
            model_name='slip',
            index=models.Index(fields=['study', 'state', 'visit'], name='surveys_sli_study_i_43346c_idx'),
        ),
        migrations.AddConstraint(
            model_name='slip',
            constraint=models.UniqueConstraint(fields=('study', 'code'), name='one_slip_a_code'),
        ),
    ]
