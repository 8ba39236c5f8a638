"""The job that shares a run. It freezes the methods statement, which takes a moment to work out."""

from forecasting.models import Release, Run
from forecasting.stats.settings import parse_settings
from foundation import audit
from foundation.models import Job
from surveys.estimates.credits import credits
from surveys.estimates.methods import of_fieldwork
from surveys.estimates.respondents import prepare

METHODS = {
    "pooled": "Each seat’s figure pools its own interviews with those of similar seats and with its previous result. "
    "Ranges allow for sampling error and for a lean of the whole survey.",
    "swing": "Each state’s swing since the previous election is applied to its seats, after Karandikar, Payne and "
    "Yadav. Ranges treat seats as independent, and so understate the uncertainty.",
}


def share(job: Job, run_id: int) -> None:
    run = Run.objects.light().get(study=job.study, pk=run_id)
    fieldwork = [section for snapshot in run.snapshots.all() for section in of_fieldwork(prepare(snapshot))]
    sections = [*credits(job.study), *fieldwork, ("Projection", _method(run))]
    with job.saving():
        Release.objects.get_or_create(run=run, defaults={"statement": sections, "shared_by": job.user})
        audit.record(job.study, job.user, "Shared a run with partners", f"Run {run.pk}: {run}")


def _method(run: Run) -> str:
    words = [f"{run.model_name}.", METHODS.get(run.model, "A forecast from published polls.")]
    if run.model in METHODS:
        settings = parse_settings(run.settings)
        words += [f"The previous result was adjusted: {change}." for change in settings.changes]
        words += [f"It supposes a pact of {' and '.join(pact.parties)}, who stood apart." for pact in settings.pacts]
        if not settings.ink_filter:
            words.append("Ballots were counted with or without an ink mark.")
    words.append(f"Ranges hold 90% of {run.summary['draws']:,} simulated elections.")
    return " ".join([*words, f"Seed {run.seed}; data {run.inputs_hash[:16]}."])
