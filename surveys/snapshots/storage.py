"""Reading a snapshot's file: its two tables, packed and encrypted."""

from collections.abc import Collection
from contextlib import suppress

import pandas as pd

from foundation.packing import unpack
from foundation.stored_files import Lost
from surveys.models import Snapshot
from surveys.snapshots.taking import ANSWER, freeze
from surveys.stored_files import snapshot_file


def read(snapshot: Snapshot, answers: bool | Collection[str] = True) -> pd.DataFrame:
    """One row an accepted interview. Answers, all or those named, are the columns `q_NAME`."""
    frame = tables(snapshot, answers, ["interviews"])["interviews"]
    return frame.assign(field_day=pd.to_datetime(frame.field_day))


def nonrespondents(snapshot: Snapshot) -> pd.DataFrame:
    """Eligible people in the booths that have been started who gave no accepted interview."""
    return tables(snapshot, False, ["nonrespondents"])["nonrespondents"]


def tables(
    snapshot: Snapshot, answers: bool | Collection[str] = True, names: Collection[str] = ()
) -> dict[str, pd.DataFrame]:
    """The named tables or both, as they were written."""

    def wanted(name: str) -> bool:
        if not name.startswith(ANSWER):
            return True
        return answers if isinstance(answers, bool) else name.removeprefix(ANSWER) in answers

    return unpack(_packed(snapshot), *names, wanted=wanted)


def _packed(snapshot: Snapshot) -> bytes:
    """Freezing the wave again puts a lost file back, if the wave is still as it was."""
    with suppress(Lost):
        return snapshot_file(snapshot).read()
    freeze(snapshot.wave)
    return snapshot_file(snapshot).read()
