"""The job that finds each drawn booth among the previous election's."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd
from django.db.models import Q, QuerySet

from elections import frames
from elections.booth_history.past import Past
from elections.booth_history.recording import Finding, record
from elections.models import Booth, BoothLink
from elections.stats.linking import suggest
from foundation.jobs.queue import enqueue
from foundation.jobs.tasks import task
from foundation.models import Job, Study, User

Status = BoothLink.Status


def queue_linking(study: Study, user: User | None) -> Job:
    title, page = "Linking booths to their past results", study.url("booth-history")
    return enqueue(study, link.given(), title, user=user, destination=page)


@task("link-booths", supersedes=True, cancellable=False)
def link(job: Job) -> None:
    study = job.study
    by_state: dict[str, list[Booth]] = defaultdict(list)
    for booth in undecided(study).select_related("seat__state"):
        by_state[booth.seat.state.name].append(booth)
    findings: list[Finding] = []
    total = sum(map(len, by_state.values()))
    for state, booths in by_state.items():
        for finding in in_state(study, state, booths):
            findings.append(finding)
            job.report(len(findings) / total, state)
    with job.saving():
        still = set(undecided(study).values_list("pk", flat=True))
        record(study, [finding for finding in findings if finding.booth.pk in still])
        job.destination = study.url("booth-history")


def undecided(study: Study) -> QuerySet[Booth]:
    """What a person has decided is never linked again."""
    untouched = Q(link__isnull=True, history__isnull=True)
    automatic = Q(link__status__in=[Status.DOUBTFUL, Status.LINKED, Status.LISTED])
    return Booth.objects.filter(untouched | automatic, seat__study=study).distinct()


def in_state(study: Study, state: str, booths: list[Booth]) -> Iterator[Finding]:
    past, today = Past(study, state), frames.booths(study, state)
    lists = today.groupby(["seat", "segment"], sort=False).indices
    places: dict[tuple[str, str], list[Booth]] = defaultdict(list)
    for booth in booths:
        places[booth.seat.number, booth.segment].append(booth)
    for place, drawn in places.items():
        listed, unlisted = today.take(lists.get(place, [])), []
        rows = {row["booth"]: row for row in listed[listed.booth.isin([b.number for b in drawn])].to_dict("records")}
        for booth in drawn:
            row = rows.get(booth.number)
            if row and row["name"] == booth.name and (own := past.describe(row))["votes"]:
                yield Finding(booth, Status.LISTED, [own])
            else:
                unlisted.append(booth)
        if unlisted and len(old := past.around(*place)):
            yield from by_name(unlisted, old, past)


def by_name(drawn: list[Booth], old: pd.DataFrame, past: Past) -> Iterator[Finding]:
    new = pd.DataFrame({"name": [booth.name for booth in drawn], "electors": [booth.electors for booth in drawn]})
    for booth, match in zip(drawn, suggest(new, old), strict=True):
        options = [past.describe(row) for row in old.take(match.rows).to_dict("records")]
        if match.sure and options[0]["votes"]:
            yield Finding(booth, Status.LINKED, options[:1], options)
        elif not match.sure:
            same_number = old[old.booth == booth.number].to_dict("records") if not options else []
            options = [option for option in (*options, *map(past.describe, same_number)) if option["votes"]]
            if options:
                yield Finding(booth, Status.DOUBTFUL, [], options)
