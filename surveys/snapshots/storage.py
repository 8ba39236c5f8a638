"""A snapshot's file: its two tables, packed and encrypted."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
from django.conf import settings

from foundation.packing import pack, unpack
from foundation.private_files import write_once
from surveys.ballots import keys
from surveys.models import Snapshot

ANSWER = "q_"


def read(snapshot: Snapshot, answers: bool | Collection[str] = True) -> pd.DataFrame:
    """One row an accepted interview. Answers, all or those named, are the columns `q_NAME`."""
    frame = _load(snapshot, "interviews", answers)
    return frame.assign(field_day=pd.to_datetime(frame.field_day))


def nonrespondents(snapshot: Snapshot) -> pd.DataFrame:
    """Eligible people in the booths that have been started who gave no accepted interview."""
    return _load(snapshot, "nonrespondents", False)


def write(snapshot: Snapshot, **frames: pd.DataFrame) -> None:
    write_once(_path(snapshot), keys.encrypt(snapshot.wave.study, pack(**frames)))


def _load(snapshot: Snapshot, table: str, answers: bool | Collection[str]) -> pd.DataFrame:
    def wanted(name: str) -> bool:
        if not name.startswith(ANSWER):
            return True
        return answers if isinstance(answers, bool) else name.removeprefix(ANSWER) in answers

    return unpack(keys.decrypt(_path(snapshot).read_bytes()), table, wanted=wanted)[table]


def _path(snapshot: Snapshot) -> Path:
    return Path(settings.MEDIA_ROOT) / "snapshots" / f"{snapshot.wave_id}-{snapshot.digest}"
