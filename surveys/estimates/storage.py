"""An analysis's file: its items and replicate weights, encrypted because they hold each person's vote."""

import json
from functools import lru_cache
from io import BytesIO

import numpy as np
from django.core.files.storage import default_storage

from foundation.models import Study
from surveys.ballots.keys import decrypt, encrypt
from surveys.models import Analysis
from surveys.stats.clusters import Clusters
from surveys.stats.items import Item
from surveys.stats.tables import Coded
from surveys.stats.variance import Replicated


def packed(study: Study, coded: Coded) -> bytes:
    """A line of JSON that describes the items, then the arrays one after another."""
    items, variance = coded.items.values(), coded.variance
    described = [[i.name, i.label, i.answers, i.secret, i.of_voters, i.numbers is not None] for i in items]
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
    return _unpacked(analysis.wave.study, str(analysis.file.name))


@lru_cache(maxsize=2)
def _unpacked(study: Study, name: str) -> Coded:
    with default_storage.open(name) as stored:
        file = BytesIO(decrypt(stored.read()))
    described = json.loads(file.readline())
    weights, replicates, of_row, strata, voting = (np.load(file) for _ in range(5))
    items = {
        key: Item(key, label, tuple(answers), np.load(file), secret, of_voters, np.load(file) if numeric else None)
        for key, label, answers, secret, of_voters, numeric in described
    }
    return Coded(items, Replicated(weights, replicates, Clusters(of_row, strata)), voting)
