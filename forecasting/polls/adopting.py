"""Release 0.1.0 kept an election's files in its poll folder. After an upgrade they move to the folder's election.

Reading them takes today's readers and models, so this follows the migrations and is not one of them.
"""

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from elections.models import Candidate, House
from forecasting.models import Bloc, PollFolder
from forecasting.polls.election import REPLACING, copy_election
from forecasting.polls.files import add_file
from forecasting.stats.polls.folder import READERS
from foundation.errors import InputError
from foundation.models import Study

WAITING = "-waiting"  # how the migration marks the kind of such a file


def adopt_files() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    waiting = list(PollFolder.objects.filter(files__kind__endswith=WAITING).distinct())
    with transaction.atomic():
        for folder in waiting:
            if folder.files.filter(kind=f"copy{WAITING}").delete()[0]:
                copy_election(House.first_of(folder.study), folder.house)
            for kind in REPLACING:
                _adopt(folder, kind)
        for study in {folder.study for folder in waiting}:
            _share_out_blocs(study, [folder.house for folder in waiting if folder.study == study and folder.watches])


def _adopt(folder: PollFolder, kind: str) -> None:
    """A file that is no longer accepted stays in the folder, with the reason."""
    for file in folder.files.filter(kind=kind + WAITING):
        stored = folder.files.filter(pk=file.pk)
        try:
            with transaction.atomic():
                table = READERS[kind](file.source, file.matches)
                stored.delete()
                file.kind = kind
                add_file(folder, file, table)
        except InputError as error:
            stored.update(kind=f"{kind}-refused", facts=f"{error}. Correct it, and upload it under Election files.")


def _share_out_blocs(study: Study, watched: list[House]) -> None:
    """Blocs were the study's. Each goes to every election that has any of its members."""
    sides = {house: _sides(house.study) for house in watched}
    for bloc in Bloc.objects.filter(house__study=study):
        homes = [house for house in watched if not sides[house].isdisjoint(bloc.members)]
        for house in homes:
            house.blocs.get_or_create(name=bloc.name, defaults={"members": bloc.members})
        if homes and _sides(study).isdisjoint(bloc.members):
            bloc.delete()


def _sides(study: Study) -> set[str]:
    alliances = Candidate.objects.filter(seat__study=study).order_by().values_list("alliance", flat=True)
    return {*study.parties.values_list("name", flat=True), *alliances}
