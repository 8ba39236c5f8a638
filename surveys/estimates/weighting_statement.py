"""What the methods statement says of the weighting: each step that changed a weight, and no other."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from sampling.models import Person
from surveys import snapshots
from surveys.estimates.respondents import Respondents
from surveys.stats.official import RESULT, TURNOUT

NEARLY_ALL = 0.95  # a variable raked in fewer of the interviews is stated with their number


def of_weighting(found: Respondents, drawn: bool) -> str:
    """`drawn` says whether Postpoll drew the sample."""
    return " ".join([_design(found, drawn), *_nonresponse(found, drawn), *_raking(found), *found.notes])


def _design(found: Respondents, drawn: bool) -> str:
    if drawn:
        return "Interviews were weighted for their chance of selection."
    if Person.objects.filter(booth__wave=found.snapshot.wave).exclude(probability=1).exists():
        return "The interviews came with their own weights, which Postpoll did not make or check."
    return "The interviews came without weights, so each stands for an equal share of its state's electors."


def _nonresponse(found: Respondents, drawn: bool) -> Iterator[str]:
    wave, missed = found.snapshot.wave, snapshots.nonrespondents(found.snapshot)
    if not found.plan.nonresponse or missed.empty:
        yield "There was no adjustment for non-response."
    elif drawn or wave.revisits:
        known = {"age": missed["list_age"].notna().any(), "sex": (missed["list_sex"] != "").any()}
        *first, last = ["booth", *(name for name, given in known.items() if given)]
        yield f"They were adjusted for non-response by {', '.join(first)}{' and ' * bool(first)}{last}."
    else:
        yield "There was no adjustment for non-response. Others made up the weight of interviews that were not used."
    if found.made_up:
        yield "Booths with no interview were made up for by the others of their state and phase."


def _raking(found: Respondents) -> Iterator[str]:
    counted, interviews = Counter[str](), len(found.people)
    for state in found.weighted.states:
        counted.update({each.name: int(each.counts[:-1].sum()) for each in state.variables})
    used = +counted
    census = [
        name if known >= NEARLY_ALL * interviews else f"{name} (in {known:,} of the {interviews:,} interviews)"
        for name, known in used.items()
        if name not in (TURNOUT, RESULT)
    ]
    if census:
        yield f"They were then raked, by state, to the census shares of {', '.join(census)}."
    if TURNOUT in used:
        yield "They were calibrated to the official turnout of women and of men."
    if RESULT in used:
        yield "They were calibrated to the official result, so their agreement with it shows nothing."
    if used and found.options.bounds:
        yield "Raking multiplied a weight by {:g} at least and {:g} at most.".format(*found.options.bounds)
    if trim := found.options.trim:
        weights = pd.Series(found.weighted.weights)
        if np.isclose(weights / weights.groupby(found.states.codes).transform("mean"), trim, rtol=1e-3).any():
            yield f"Weights were trimmed at {trim:g} times their state's mean."
