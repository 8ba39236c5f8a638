"""A snapshot's file: an encrypted NumPy archive with, for each column, its distinct values as JSON and their codes."""

import json
from collections.abc import Collection
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from django.conf import settings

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
    arrays = {}
    for table, frame in frames.items():
        manifest = []
        for place, (name, column) in enumerate(frame.items()):
            codes, values = pd.factorize(column)
            arrays[f"{table}/{place}"] = codes.astype(np.min_scalar_type(-len(values) - 1))
            manifest.append({"name": name, "dtype": str(column.dtype), "values": values.tolist()})
        arrays[table] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    archive = BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    write_once(_path(snapshot), keys.encrypt(snapshot.wave.study, archive.getvalue()))


def _load(snapshot: Snapshot, table: str, answers: bool | Collection[str]) -> pd.DataFrame:
    def wanted(name: str) -> bool:
        if not name.startswith(ANSWER):
            return True
        return answers if isinstance(answers, bool) else name.removeprefix(ANSWER) in answers

    with np.load(BytesIO(keys.decrypt(_path(snapshot).read_bytes()))) as archive:
        columns = {}
        for place, column in enumerate(json.loads(archive[table].tobytes())):
            if wanted(column["name"]):
                values = pd.Series(column["values"], dtype=column["dtype"]).array
                columns[column["name"]] = values.take(archive[f"{table}/{place}"].astype(np.intp), allow_fill=True)
    return pd.DataFrame(columns)


def _path(snapshot: Snapshot) -> Path:
    return Path(settings.MEDIA_ROOT) / "snapshots" / f"{snapshot.wave_id}-{snapshot.digest}"
