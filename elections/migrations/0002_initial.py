import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('elections', '0001_initial'),
        ('foundation', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='boothframe',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='booth_frames', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='boothlink',
            name='booth',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='link', to='elections.booth'),
        ),
        migrations.AddField(
            model_name='boothresult',
            name='booth',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='history', to='elections.booth'),
        ),
        migrations.AddField(
            model_name='censusshare',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='census', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='pastbooths',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='past_booths', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='pastresult',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='past_results', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='phase',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='phases', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='seat',
            name='phase',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='seats', to='elections.phase'),
        ),
        migrations.AddField(
            model_name='seat',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='candidate',
            name='seat',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='elections.seat'),
        ),
        migrations.AddField(
            model_name='booth',
            name='seat',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='booths', to='elections.seat'),
        ),
        migrations.AddField(
            model_name='seatcensusshare',
            name='seat',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='census', to='elections.seat'),
        ),
        migrations.AddField(
            model_name='spelling',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='spellings', to='foundation.study'),
        ),
        migrations.AddField(
            model_name='transfer',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='crosswalk', to='foundation.study'),
        ),
        migrations.AddConstraint(
            model_name='phase',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='one_phase_a_number'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('study', 'state', 'number'), name='one_seat_a_number'),
        ),
        migrations.AddConstraint(
            model_name='candidate',
            constraint=models.UniqueConstraint(fields=('seat', 'serial'), name='one_candidate_a_serial'),
        ),
        migrations.AddConstraint(
            model_name='booth',
            constraint=models.UniqueConstraint(fields=('seat', 'segment', 'number'), name='one_booth_a_number'),
        ),
        migrations.AddConstraint(
            model_name='spelling',
            constraint=models.UniqueConstraint(fields=('study', 'kind', 'variant'), name='one_standard_a_variant'),
        ),
    ]
