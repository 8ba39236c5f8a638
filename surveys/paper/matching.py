"""Keyed slips and the interviews that name them. A mark counts only where each has just the other."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.views.decorators.debug import sensitive_variables

from foundation.models import Study
from sampling.models import Wave
from surveys.ballots import keys
from surveys.ballots.seal import seal, unseal
from surveys.models import Slip, Visit

AT_ONCE = 200  # so that phones uploading never wait long for the database


def naming_a_slip(study: Study) -> QuerySet[Visit]:
    # Put as exclusions, so that the database reads the small index of slips rather than each wave's visits.
    others = Wave.objects.exclude(study=study).values("pk")
    ignored = [Visit.Status.PRACTICE, Visit.Status.REJECTED]
    return Visit.objects.exclude(slip="").exclude(wave__in=others).exclude(status__in=ignored)


def keyed(study: Study) -> QuerySet[Slip]:
    return study.slips.filter(state=Slip.State.KEYED)


def missing(study: Study) -> QuerySet[Visit]:
    """Interviews whose slip has not been keyed twice alike."""
    return naming_a_slip(study).exclude(Exists(keyed(study).filter(code=OuterRef("slip"))))


def repeated(study: Study) -> QuerySet[Visit]:
    """Interviews whose code is also another interview's, or is on two slips."""
    shared = naming_a_slip(study).values("slip").annotate(uses=Count("*")).filter(uses__gt=1).values("slip")
    twinned = keyed(study).filter(visit=None, twinned=True).values("code")
    return naming_a_slip(study).filter(Q(slip__in=shared) | Q(slip__in=twinned))


def unmatched(study: Study) -> QuerySet[Slip]:
    """Keyed slips that no interview in their seat names."""
    naming = naming_a_slip(study).filter(slip=OuterRef("code"), booth__booth__seat=OuterRef("batch__paper__seat"))
    return keyed(study).filter(visit=None).exclude(Exists(naming))


def unfinished(study: Study) -> QuerySet[Slip]:
    return study.slips.filter(state__in=[Slip.State.ONCE, Slip.State.DISPUTED])


def attach_marks(study: Study, code: str | None = None) -> None:
    """Give each interview its slip's mark, or take it back if the match has come into doubt. One code, or all."""
    slips, visits = keyed(study), naming_a_slip(study)
    if code:
        slips, visits = slips.filter(code=code), visits.filter(slip=code)
    matches = list(slips.values_list("pk", "code", "batch__paper__seat", "twinned", "visit"))
    if not matches:
        return
    naming = defaultdict(list)
    for slip_code, *visit in visits.values_list("slip", "pk", "booth__booth__seat", Q(seal=b"")):
        naming[slip_code].append(visit)
    changes = {}
    for pk, slip_code, seat, twinned, held_by in matches:
        due = None
        if len(naming[slip_code]) == 1 and not twinned:
            visit_id, visit_seat, unsealed = naming[slip_code][0]
            # A ballot sealed on the phone is never overwritten.
            due = visit_id if visit_seat == seat and (unsealed or visit_id == held_by) else None
        if due != held_by:
            changes[pk] = due
    changed = list(changes)
    for start in range(0, len(changed), AT_ONCE):
        _move(study, {pk: changes[pk] for pk in changed[start : start + AT_ONCE]})


@sensitive_variables()
@transaction.atomic
def _move(study: Study, due: dict) -> None:
    key, public_key = keys.private_key(study), keys.public_key(study)
    slips = list(Slip.objects.select_for_update(of=["self"]).select_related("batch").filter(pk__in=due).order_by("pk"))
    Visit.objects.filter(pk__in=[slip.visit_id for slip in slips if slip.visit_id]).update(paper=None, seal=b"")
    marked = []
    for slip in slips:
        paper = slip.batch.paper_id
        ballot = unseal(key, slip.binding, paper, bytes(slip.seal))
        slip.visit_id = due[slip.pk] if ballot else None
        if ballot and slip.visit_id:
            sealed = seal(public_key, slip.visit_id, paper, ballot.serial, ballot.secret)
            marked.append(Visit(pk=slip.visit_id, paper_id=paper, seal=sealed))
    Visit.objects.bulk_update(marked, ["paper", "seal"])
    Slip.objects.bulk_update(slips, ["visit"])
