"""Making a lost file again, where that is too slow to do while someone waits for a page."""

from typing import Any

from foundation.jobs.queue import enqueue
from foundation.models import Job, Study, User
from foundation.stored_files import Lost


class Rebuildable(Exception):
    """A job can make the lost file again. The page, endpoint or job that meets this starts that job for its user."""

    def __init__(self, lost: Lost, study: Study, function: str, title: str, destination: str, **arguments: Any) -> None:
        super().__init__(f"{lost.file} was missing or damaged, and is being made again. Try again in a minute.")
        self.study, self.function, self.title = study, function, title
        self.destination, self.arguments = destination, arguments

    def start(self, user: User | None) -> Job:
        """Whoever asks again while the job runs is given the same job."""
        running = self.study.jobs.filter(status=Job.Status.RUNNING, function=self.function, arguments=self.arguments)
        return running.filter(user=user).first() or enqueue(
            self.study, self.function, self.title, user=user, destination=self.destination, **self.arguments
        )
