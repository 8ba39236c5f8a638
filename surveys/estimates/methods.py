"""The methods statement: what the Press Council of India asks a published poll to disclose, and the rest that a
reader needs. It holds no vote share, so it can be shown at any time.
"""

from collections import Counter

from django.db.models import Count, Q

from sampling.models import SampledBooth, Wave
from sampling.stats.precision import margin_of_error
from surveys.estimates.coding import replicate_count
from surveys.estimates.credits import Statement
from surveys.estimates.respondents import Respondents, prepare
from surveys.quality.rates import outcome_rates
from surveys.stats.items import FEWEST
from surveys.stats.official import RESULT, TURNOUT

IMPORTED = (
    "The interviews were collected with another tool and imported, so Postpoll did not draw this sample. Where a "
    "file recorded no ink marks, everyone in it who gave a vote counts as a voter."
)
UNLISTED_TOLERATED = 0.01  # of the eligible; such interviews raise the response rate, since no refusal goes with them
KINDS = {
    Wave.Kind.POST_POLL: "A post-poll survey: people were interviewed after their seat had voted. The vote counts "
    "only those who showed the ink mark on their finger and gave a ballot.",
    Wave.Kind.EXIT_POLL: "An exit poll: voters were approached as they left the polling booth.",
    Wave.Kind.PRE_ELECTION: "A pre-election survey. Each person's choice counts by their chance of voting.",
}
NEARLY_ALL = 0.95  # a variable raked in fewer of the interviews is stated with their number


def of_fieldwork(found: Respondents) -> Statement:
    wave, people = found.snapshot.wave, found.people
    first, last = (f"{day.day} {day:%B %Y}" for day in (people["field_day"].min(), people["field_day"].max()))
    places = (
        f"{people['booth'].nunique():,} polling booths in {len(people[['state', 'seat']].drop_duplicates()):,} of "
        f"{wave.study.seats.count():,} seats, in {', '.join(found.states.answers)}"
    )
    imported = not wave.booths.filter(take__gt=0).exists()
    unlisted = int((people["person"] == 0).sum()) if wave.has_lists else 0
    return [
        ("Kind of survey", KINDS[Wave.Kind(wave.kind)]),
        ("Dates", first if first == last else f"{first} to {last}"),
        ("Sample", f"{len(people):,} interviews at {places}. {found.precision[''].ballots:,} ballots were counted."),
        ("Selection", IMPORTED if imported else _selection(wave, unlisted)),
        (
            "Response rate",
            "Not known: only completed interviews were imported." if imported else _rates(wave, unlisted),
        ),
        ("Weighting", _weighting(found)),
        ("Margin of error", _margin(prepare(found.snapshot) if RESULT in found.categories else found)),
        ("Checks", _checks(found)),
    ]


def _selection(wave: Wave, unlisted: int) -> str:
    booths = wave.booths.aggregate(
        among_seats=Count("pk", filter=Q(seat_probability__lt=1)),
        among_segments=Count("pk", filter=Q(segment_probability__lt=1)),
        replaced=Count("pk", filter=Q(status=SampledBooth.Status.REPLACED)),
    )
    stages = ["seats"] * bool(booths["among_seats"]) + ["assembly segments"] * bool(booths["among_segments"])
    sentences = [
        f"In each state, {', then '.join([*stages, 'booths'])} were drawn systematically at random, with probability "
        "proportional to electors where those were known.",
        "At each booth, voters were approached at a fixed interval from a random start."
        if wave.kind == Wave.Kind.EXIT_POLL
        else "People were drawn systematically at random from each booth's voter list, and nobody was substituted.",
    ]
    if unlisted:
        sentences.append(f"Interviews with people whom Postpoll did not draw from a list: {unlisted:,}.")
    if wave.revisits:
        sentences.append(f"This wave went back to the people of {wave.revisits}.")
    if booths["replaced"]:
        sentences.append(f"Booths replaced from a random reserve: {booths['replaced']:,}.")
    if redrawn := [draw.state for draw in wave.draws.all() if draw.sample.attempt > 1]:
        sentences.append(f"Drawn more than once before fieldwork: {', '.join(redrawn)}.")
    if wave.has_lists:
        sentences.append(f"The seed that picked people has the SHA-256 hash {wave.person_seed_hash}.")
    return " ".join(sentences)


def _rates(wave: Wave, unlisted: int) -> str:
    rates = outcome_rates(wave)
    if unlisted > UNLISTED_TOLERATED * rates.eligible:
        return "Not known: nothing records how many people were tried for the interviews that name nobody on a list."
    return (
        f"{rates.response or 0:.1%} of {rates.eligible:,} eligible people (AAPOR RR1). Contact was made with "
        f"{rates.contact or 0:.1%} (CON1), and {rates.refusal or 0:.1%} refused (REF1)."
    )


def _weighting(found: Respondents) -> str:
    used, interviews = Counter[str](), len(found.people)
    for state in found.weighted.states:
        used.update({each.name: int(each.counts[:-1].sum()) for each in state.variables})
    sentences = ["Interviews were weighted for their chance of selection"]
    sentences[0] += ", and for non-response by booth, age and sex." if found.plan.nonresponse else "."
    census = [
        name if known >= NEARLY_ALL * interviews else f"{name} (in {known:,} of the {interviews:,} interviews)"
        for name, known in used.items()
        if name not in (TURNOUT, RESULT)
    ]
    if census:
        sentences.append(f"They were then raked, by state, to the census shares of {', '.join(census)}.")
    if TURNOUT in used:
        sentences.append("They were calibrated to the official turnout of women and of men.")
    if RESULT in used:
        sentences.append("They were calibrated to the official result, so their agreement with it shows nothing.")
    if used and found.options.bounds:
        sentences.append("Raking multiplied a weight by {:g} at least and {:g} at most.".format(*found.options.bounds))
    if found.options.trim:
        sentences.append(f"Weights were trimmed at {found.options.trim:g} times their state's mean.")
    return " ".join(sentences + found.notes)


def _margin(found: Respondents) -> str:
    overall = found.precision[""]
    if overall.ballots < FEWEST or overall.effective <= 1:
        return "The sample is still too small to state one."
    text = (
        f"±{100 * margin_of_error(overall.effective):.1f} points at 95% confidence, for a vote share near one half. "
        f"It allows for clustering and weighting: the design effect is {overall.design_effect:.1f}, which leaves an "
        f"effective sample of {overall.effective:,.0f}."
    )
    states = [each.effective for area, each in found.precision.items() if area and each.ballots >= FEWEST]
    if len(states := [100 * margin_of_error(size) for size in states if size > 1]) > 1:
        text += f" For single states it runs from ±{min(states):.1f} to ±{max(states):.1f}."
    return (
        f"{text} Intervals in tables come from {replicate_count(len(found.people))} bootstrap replicates. None of "
        "this covers errors other than sampling, such as one party's voters being less willing to answer."
    )


def _checks(found: Respondents) -> str:
    left_out = found.snapshot.wave.visits.real().interviews().count() - len(found.people)
    return (
        "Interviews were checked as they arrived, without reference to the vote. Interviews received but not used: "
        f"{left_out:,}. Ballots that were damaged or named a withdrawn candidate: {found.snapshot.unopened:,}."
    )
