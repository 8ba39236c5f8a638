"""Writes a release's folder here: a backup of two small simulated studies, their ballot keys, and their figures.

Every person in them is invented, and the keys protect nothing else. Copy this package into a checkout of the
release, and run this there with an empty POSTPOLL_DATA:

    python manage.py migrate
    python manage.py shell -c "from tests.released.writing import write; write('FOLDER')"
"""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from django.conf import settings

from foundation.backups import back_up
from foundation.jobs.queue import enqueue
from foundation.models import Role
from rehearsal import demo
from rehearsal.stats import country
from rehearsal.team import account
from surveys.quality import decisions
from tests import pages
from tests.released.figures import figures

STATES = {"Ambervale": (2, 1), "Brightwater": (2, 2), "Greyfell": (1, 3)}
TYPED = "Ask Anya Altoner: she knows"


def write(folder):
    country.STATES.clear()
    country.STATES.update(STATES)
    demo.DESIGN = replace(demo.DESIGN, booths=4)
    erased = demo._demo("Erased", *country.two_elections(np.random.default_rng(2)), print, counted=True)
    study = demo.invented_demo(print)
    pages.fill_the_pages(study)
    pages.done(enqueue(study, "surveys.estimates.book.build", "Making the book", wave_id=study.waves.first().pk))
    for each in (study, erased):
        booth, supervisor = each.waves.first().booths.first(), account(Role.SUPERVISOR)
        decisions.set_aside(each, booth.interviewer, TYPED, supervisor)
        decisions.restore(each, booth.interviewer, supervisor)
    spare = study.waves.first().booths.filter(visits=None).first()
    pages.done(enqueue(study, "sampling.draws.jobs.replace_booth", "Replacing", booth_id=spare.pk, reason=TYPED))
    pages.done(enqueue(erased, "foundation.erasing.erase", "Erasing"))
    shutil.copytree(settings.KEY_FOLDER, Path(folder, "keys"), ignore=shutil.ignore_patterns("secret-key"))
    Path(folder, "figures.json.gz").write_bytes(gzip.compress(json.dumps(figures()).encode()))
    back_up(Path(folder, "backup.zip"))
