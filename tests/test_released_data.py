"""Data that a release really wrote opens whole. `tests/released/writing.py` says how it was made."""

import gzip
import json
import os
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.db import connection

from tests.servers import POSTPOLL, postgres

RELEASE = Path(__file__).parent / "released" / "0.1.0"
MENDED = {"extras"}  # which the release's API gave as ciphertext
SOLVABLE = "/api/v1/studies/1/waves/1/table/?item=vote&by=state"  # whose one withheld column is now pooled


def differences(then, now, place=""):
    """Where `now` lacks or changes something of `then`. It may add keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [each for key in then.keys() - MENDED for each in differences(then[key], now.get(key), f"{place} {key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [each for pair in zip(then, now, strict=True) for each in differences(*pair, place)]
    return [] if now == (pytest.approx(then) if isinstance(then, float) else then) else [f"{place}: {then}, {now}"]


def test_a_backup_from_the_first_release_gives_the_same_figures_and_carries_on(tmp_path):
    with postgres() if connection.vendor == "postgresql" else nullcontext() as server:
        environment = os.environ | {
            "POSTPOLL_DATA": str(tmp_path / "data"),
            "DATABASE_URL": server.url if server else "",
            "DJANGO_SETTINGS_MODULE": "postpoll.settings",
        }
        subprocess.run([*POSTPOLL, "restore", RELEASE / "backup.zip"], env=environment, check=True)
        shutil.copytree(RELEASE / "keys", tmp_path / "data" / "keys", dirs_exist_ok=True)
        program = f"from tests.released.opening import report; report({str(tmp_path / 'found.json')!r})"
        subprocess.run([*POSTPOLL, "shell", "-c", program], env=environment, check=True)
    found = json.loads((tmp_path / "found.json").read_text())
    released = json.loads(gzip.decompress((RELEASE / "figures.json.gz").read_bytes()))
    then, now = (figures.pop(SOLVABLE)["columns"] for figures in (released, found["figures"]))
    assert differences([then[0], then[2]], now[:2]) == []
    assert (now[2]["heading"], now[2]["people"]) == ("Ambervale or Greyfell", then[1]["people"] + then[3]["people"])
    assert differences(released, found["figures"]) == []
    assert found["broken pages"] == []
    assert (found["reasons"], found["reasons after erasure"], found["located refusals"]) == ([2, 0], 0, 0)
    assert found["ballots"][0] > 0 and found["ballots"][0] == found["ballots"][1]
