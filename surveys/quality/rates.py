"""A wave's response, contact and refusal rates."""

from collections import Counter, defaultdict

from django.db.models import Count

from sampling.models import Person, SampledBooth, Wave
from surveys.models import Outcome
from surveys.stats.outcome_rates import Dispositions

# A person visited several times ends as the first of these that any accepted visit reached.
DISPOSITIONS = {
    Outcome.INTERVIEWED: "interviewed",
    Outcome.NOT_ELIGIBLE: "ineligible",
    Outcome.PARTIAL: "partial",
    Outcome.DEAD: "ineligible",
    Outcome.MOVED: "ineligible",
    Outcome.REFUSED: "refused",
    Outcome.UNABLE: "other",
    Outcome.CALL_BACK: "other",
    Outcome.NOT_HOME: "not_contacted",
    Outcome.NOT_FOUND: "unknown",
}
RANKS = {outcome.value: rank for rank, outcome in enumerate(DISPOSITIONS)}


def outcome_rates(wave: Wave) -> Dispositions:
    """Over the booths where fieldwork has begun. It reads every visit, so call it from a job."""
    return Dispositions(**sum(dispositions_by_booth(wave).values(), Counter[str]()))


def dispositions_by_booth(wave: Wave) -> dict[int, Counter[str]]:
    visits = wave.visits.accepted().filter(booth__status=SampledBooth.Status.ACTIVE)
    ends: dict[tuple[int, int], int] = {}
    for place, (booth, person, outcome) in enumerate(visits.values_list("booth", "person", "outcome").iterator()):
        case = booth, person or -place  # someone on no list is met only once
        ends[case] = min(RANKS[outcome], ends.get(case, len(RANKS)))
    drawn = dict(Person.objects.filter(booth__wave=wave).values_list("booth").annotate(Count("pk")))
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    dispositions = list(DISPOSITIONS.values())
    for (booth, person), rank in ends.items():
        counts[booth][dispositions[rank]] += 1
        drawn[booth] = drawn.get(booth, 0) - (person > 0)
    for booth, count in counts.items():
        count["unknown"] += drawn[booth]
    return counts
