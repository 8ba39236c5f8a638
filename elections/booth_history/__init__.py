"""The drawn booths' results at the previous election."""

from foundation.jobs.queue import enqueue
from foundation.models import Job, Study, User


def queue_linking(study: Study, user: User | None) -> Job:
    title, page = "Linking booths to their past results", study.url("booth-history")
    return enqueue(study, "elections.booth_history.linking.link", title, user=user, destination=page)
