"""What today's code finds in a restored backup. `test_released_data` runs this in a process of its own."""

import json
from io import StringIO
from pathlib import Path

from django.core.management import call_command

from forecasting.models import Run
from forecasting.projecting import project
from foundation.erasing import erase
from foundation.jobs.queue import enqueue
from foundation.jobs.running import run_due
from foundation.models import Role, Study
from rehearsal.team import account
from surveys.models import Outcome, Visit
from tests import pages
from tests.cast import upload
from tests.released.figures import figures
from tests.released.writing import TYPED


def report(path):
    study, erased = Study.objects.get(erased_at=None), Study.objects.get(name="Erased")
    stored = Run.objects.filter(study=study, scenario__name="Main").first()
    run_due()
    votes = {"votes.csv": b"district,seats,party,votes\nNorth,5,Kite,70"}
    rule = {"method": "dhondt", "threshold": 0, "first_divisor": 1}
    # A backup holds no waiting upload, and some pages need one.
    upload(pages.client_of(study, Role.DIRECTOR), study.url("upload-list-votes"), votes, save=False, **rule)
    found = {
        "figures": figures(),
        "broken pages": [str(page) for page in pages.pages(study) if not pages.answered(page, page.get().status)],
        "reasons": [each.audit_entries.filter(reason=TYPED).count() for each in (study, erased)],
        "located refusals": Visit.objects.filter(outcome=Outcome.REFUSED).exclude(latitude=None).count(),
    }
    for call in (project.given(), erase.given()):
        pages.done(enqueue(study, call, "Again", user=account(Role.DIRECTOR)))
    call_command("dumpdata", stdout=(dump := StringIO()))
    found["ballots"] = [run.summary.ballots for run in (stored, Run.objects.first())]
    found["reasons after erasure"] = dump.getvalue().count(TYPED)
    Path(path).write_text(json.dumps(found))
