from collections.abc import Iterator

from foundation.models import Role, Study, User
from foundation.steps import Step, steps_for
from surveys.ballots.keys import fieldwork_open
from surveys.models import BackCheck, FormVersion
from surveys.quality.back_check_views import back_checks_for
from surveys.quality.queues import WAITING, flagged_visits, strays_for


@steps_for(Role.DIRECTOR)
def before_fieldwork(study: Study, user: User) -> Iterator[Step]:
    published = FormVersion.objects.filter(wave__study=study).exists()
    yield Step(50, "Publish the questionnaire", study.url("questionnaires"), published)
    yield Step(52, "Back up the ballot key", study.url("ballot-key"), fieldwork_open(study), "It opens fieldwork.")


@steps_for(Role.SUPERVISOR)
def reviewing(study: Study, user: User) -> Iterator[Step]:
    waiting = {
        "review": ("Review the visits in doubt", flagged_visits(user, study).filter(WAITING)),
        "copies": ("Settle conflicting copies", strays_for(user, study)),
        "back-checks": ("Make back-checks", back_checks_for(user, study).filter(verdict=BackCheck.Verdict.OPEN)),
    }
    for position, (page, (label, rows)) in enumerate(waiting.items(), 60):
        count = rows.count()
        yield Step(position, label, study.url(page), not count, f"{count:,} waiting.")


@steps_for(Role.INTERVIEWER)
def interviewing(study: Study, user: User) -> Iterator[Step]:
    yield Step(65, "Open the phone app", "/app/", False, "Sign in there with your card.")
