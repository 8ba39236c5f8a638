"""An analysis's file: its items and replicate weights, encrypted because they hold each person's vote."""

import json
from functools import lru_cache
from io import BytesIO

import numpy as np

from foundation.jobs.rebuilding import Rebuildable
from foundation.models import Study
from foundation.stored_files import Lost, StoredFile
from surveys.ballots.keys import encrypt
from surveys.estimates.tasks import analyse
from surveys.models import Analysis
from surveys.stats.clusters import Clusters
from surveys.stats.items import Item
from surveys.stats.tables import Coded
from surveys.stats.variance import Replicated
from surveys.stored_files import analysis_file


def packed(study: Study, coded: Coded) -> bytes:
    """A line of JSON that describes the items, then the arrays one after another."""
    items, variance = coded.items.values(), coded.variance
    described = [
        [i.name, i.label, i.answers, i.secret, i.of_voters, i.numbers is not None, i.source, i.note] for i in items
    ]
    arrays = [variance.weights, variance.replicates, variance.clusters.of_row, variance.clusters.strata, coded.voting]
    for item in items:
        arrays += [item.codes.astype(np.min_scalar_type(-len(item.answers) - 2))]
        arrays += [] if item.numbers is None else [item.numbers]
    file = BytesIO()
    file.write(json.dumps(described).encode() + b"\n")
    for array in arrays:
        np.save(file, array, allow_pickle=False)
    return encrypt(study, file.getvalue())


def coded_of(analysis: Analysis) -> Coded:
    try:
        return _unpacked(analysis_file(analysis))
    except Lost as lost:
        wave = analysis.wave
        back = f"{wave.study.url('tables')}?wave={wave.pk}"
        raise Rebuildable(lost, wave.study, analyse.given(wave_id=wave.pk), f"Weighting {wave} again", back) from None


@lru_cache(maxsize=2)
def _unpacked(stored: StoredFile) -> Coded:
    file = BytesIO(stored.read())
    described = json.loads(file.readline())
    weights, replicates, of_row, strata, voting = (np.load(file) for _ in range(5))
    items = {
        key: Item(
            key, label, tuple(answers), np.load(file), secret, of_voters, np.load(file) if numeric else None, *rest
        )
        for key, label, answers, secret, of_voters, numeric, *rest in described
    }
    return Coded(items, Replicated(weights, replicates, Clusters(of_row, strata)), voting)
