"""The answers export: pseudonymous rows, their codebook and replicate weights, in one archive."""

import re
from dataclasses import replace

import numpy as np

from foundation.errors import InputError
from foundation.models import Job
from foundation.tables.layout import Source
from surveys import snapshots
from surveys.estimates.coding import items_of, replicate_count
from surveys.estimates.questions import question_of
from surveys.estimates.respondents import Respondents, prepare, with_result
from surveys.exports.archive import Rows, archive
from surveys.questionnaires.categories import mappings
from surveys.questionnaires.meanings import histories
from surveys.stats import disclosure
from surveys.stats.items import Item
from surveys.stats.telling import is_telling
from surveys.stats.variance import Replicated

ON_VOTER_LIST = re.compile(r"phase|(census|q)_(sex|gender|age)", re.IGNORECASE)


def build(job: Job, wave_id: int, kind: str) -> Source:
    """The interviews that the wave's tables rest on, or today's if it has no tables yet."""
    wave = job.study.waves.get(pk=wave_id)
    snapshot = wave.analysis.snapshot if hasattr(wave, "analysis") else snapshots.take(wave, job.report)
    if not snapshot.interviews:
        raise InputError(f"{wave} has no accepted interviews yet.")
    job.report(0.55, "Weighting and masking")
    rows = pseudonymous(prepare(snapshot, answers=True))
    job.report(0.75, "Writing the files")
    return Source(f"answers-{kind}.zip", archive(rows, kind))


def pseudonymous(found: Respondents) -> Rows:
    """Nothing here is seeded: the order of the rows and the merging of booths cannot be worked out again."""
    wave, rng = found.snapshot.wave, np.random.default_rng()
    items, left_out = _safe_items(found)
    if wave.study.small_team:
        # Weights that were raked on a secret answer, or on the result, would give it away.
        secret = [each.variable for each in mappings(wave) if each.question and each.question.get("secret")]
        found = replace(found, categories=found.categories.drop(columns=secret, errors="ignore"))
    else:
        found = with_result(found)
    clusters = disclosure.merged(found.clusters, found.states.codes, rng)
    multipliers = clusters.bootstrap(replicate_count(len(found.people)), rng)
    exact = Replicated.raking(found.weighted, clusters, multipliers)
    weights = disclosure.rounded(exact.weights, rng)
    order = rng.permutation(len(weights))
    replicates = exact.replicates[order]
    replicates *= (weights / exact.weights)[order, None]
    hidden = wave.study.small_team and (asked := histories(wave).get(found.plan.likelihood_question)) and asked.secret
    return Rows(
        [replace(item, codes=item.codes[order], numbers=None) for item in items],
        weights[order],
        np.ones(len(order)) if hidden else found.voting[order].round(2),
        np.rint(replicates).astype(np.int32),
        left_out,
    )


def _safe_items(found: Respondents) -> tuple[list[Item], list[str]]:
    wave = found.snapshot.wave
    questions = {name: history.latest.question for name, history in histories(wave).items()}
    telling = {name for name in questions if is_telling(name)}
    # Two sets of bands for one number would together be narrower than either.
    banded = {each.question["name"] for each in mappings(wave) if each.question and each.bands}
    derived = {name for name, question in questions.items() if question["type"] == "calculate"}
    items = {
        name: item if name == "state" else disclosure.without_rare_answers(item)
        for name, item in items_of(found).items()
        if question_of(item) not in telling | banded | derived and not (item.secret and wave.study.small_team)
    }
    listed = [item for name, item in items.items() if ON_VOTER_LIST.fullmatch(name)]
    listed.sort(key=lambda item: (item.name == "phase", "age" in item.name.casefold()))
    items |= {item.name: item for item in disclosure.crowded(found.states, listed)}
    kept = set(map(question_of, items.values()))
    asked = [name for name, question in questions.items() if question["type"] not in ("note", "group")]
    return list(items.values()), [name for name in asked if name not in kept]
