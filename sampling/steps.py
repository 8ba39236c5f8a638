"""What is left to do about the sample."""

from collections.abc import Iterator

from foundation.models import Role, Study, User
from foundation.steps import Step, steps_for
from sampling.areas import booths_for
from sampling.lists.waiting import UNFINISHED, listed_booths
from sampling.models import SampledBooth
from sampling.team.placing import unsupervised


@steps_for(Role.DIRECTOR)
def drawing(study: Study, user: User) -> Iterator[Step]:
    wave = study.waves.last()
    if wave is None:
        yield Step(30, "Add a wave and choose its design", study.url("waves"), False, "One round of fieldwork")
        return
    if wave.booths.filter(take=0).exists():
        yield Step(30, f"Draw the sample of {wave}", study.url("waves"), True, "It was drawn elsewhere")
        return
    if wave.revisits_id is None:
        design = wave.design
        yield Step(30, f"Choose the design of {wave}", study.url("design", wave.pk), bool(design), str(design or ""))
    booths = wave.booths.filter(status=SampledBooth.Status.ACTIVE).count()
    done = bool(booths) and not wave.draws.filter(frozen_at=None).exists()
    detail = f"{booths:,} booths in the field" if booths else ""
    yield Step(32, "Draw and freeze the sample", study.url("draw", wave.pk), done, detail)
    if not (study.small_team or study.erased_at):
        left = unsupervised(study).count()
        yield Step(34, "Give supervisors their areas", study.url("areas"), bool(booths) and not left, _booths(left))


@steps_for(Role.SUPERVISOR)
def preparing_booths(study: Study, user: User) -> Iterator[Step]:
    active = booths_for(user, study).filter(status=SampledBooth.Status.ACTIVE, take__gt=0)
    if study.erased_at or not active.exists():
        return
    left = listed_booths(user, study).filter(UNFINISHED, status=SampledBooth.Status.ACTIVE).count()
    yield Step(40, "Enter voter lists", study.url("voter-lists"), not left, _booths(left))
    left = active.filter(interviewer=None).count()
    yield Step(42, "Assign booths to interviewers", study.url("assign-booths"), not left, _booths(left))


def _booths(left: int) -> str:
    return f"{left:,} booth{'s' * (left != 1)} left" if left else ""
