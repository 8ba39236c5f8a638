from django.db import migrations

NAMES = {
    "elections.booth_history.linking.link": "link-booths",
    "forecasting.polls.examples.show": "poll-example",
    "forecasting.polls.jobs.add_own_estimate": "estimate-own-poll",
    "forecasting.polls.jobs.run_forecast": "forecast",
    "forecasting.polls.jobs.run_scorecard": "score-pollsters",
    "forecasting.projecting.project": "project",
    "forecasting.release.sharing.share": "share-run",
    "forecasting.scoring.score_again": "score-runs",
    "foundation.erasing.erase": "erase",
    "foundation.uploads.pending.read": "read-upload",
    "foundation.uploads.pending.save": "save-upload",
    "rehearsal.planner.rehearsing.rehearse": "rehearse-designs",
    "sampling.draws.jobs.draw_states": "draw-states",
    "sampling.draws.jobs.freeze_states": "freeze-states",
    "sampling.draws.jobs.repeat": "repeat-draw",
    "sampling.draws.jobs.replace_booth": "replace-booth",
    "sampling.draws.jobs.top_up": "top-up",
    "sampling.waves.panels.revisit": "copy-panel",
    "surveys.ballots.vault.open_new": "open-ballots",
    "surveys.estimates.analysing.analyse": "weight",
    "surveys.estimates.analysing.analyse_again": "weight-again",
    "surveys.estimates.book.build": "make-book",
    "surveys.exports.approval.build": "make-download",
    "surveys.quality.back_check_views.draw_job": "draw-back-checks",
    "surveys.quality.comparing.compare": "compare-interviews",
}


def rename(apps, schema_editor):
    for path, name in NAMES.items():
        apps.get_model("foundation", "Job").objects.filter(function=path).update(function=name)


class Migration(migrations.Migration):
    dependencies = [("foundation", "0005_stopping_jobs")]

    operations = [migrations.RunPython(rename, migrations.RunPython.noop)]
