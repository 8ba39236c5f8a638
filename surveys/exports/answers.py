"""The answers export: pseudonymous rows, their codebook and replicate weights, in one archive."""

import re
from dataclasses import replace

import numpy as np

from foundation.errors import InputError
from foundation.models import Job
from foundation.tables.layout import Source
from surveys import snapshots
from surveys.estimates.coding import items_of, replicate_count
from surveys.estimates.respondents import Respondents, prepare, with_result
from surveys.exports.archive import Rows, archive
from surveys.exports.screening import screened
from surveys.questionnaires.categories import mappings
from surveys.questionnaires.meanings import histories
from surveys.stats import disclosure
from surveys.stats.items import Item
from surveys.stats.variance import Replicated

ON_VOTER_LIST = re.compile(r"phase|(census|q)_(sex|gender|age)(@\d+)?", re.IGNORECASE)


def build(job: Job, wave_id: int, kind: str) -> Source:
    """The interviews that the wave's tables rest on, or today's if it has no tables yet.

    A small team's tables hold some interviews back for the sake of their votes. Its export has no votes, and has them.
    """
    wave = job.study.waves.get(pk=wave_id)
    as_tabulated = hasattr(wave, "analysis") and not wave.study.small_team
    snapshot = wave.analysis.snapshot if as_tabulated else snapshots.freeze(wave, job.report)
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


def _safe_items(found: Respondents) -> tuple[list[Item], dict[str, str]]:
    items, left_out = screened(items_of(found), found)
    items = {name: item if name == "state" else disclosure.without_rare_answers(item) for name, item in items.items()}
    listed = [item for name, item in items.items() if ON_VOTER_LIST.fullmatch(name)]
    listed.sort(key=lambda item: (item.name == "phase", "age" in item.name.casefold()))
    items |= {item.name: item for item in disclosure.crowded(found.states, listed)}
    return list(items.values()), left_out
