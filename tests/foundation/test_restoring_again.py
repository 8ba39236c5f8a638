"""A restore that fails or is killed leaves the database empty, on whichever database the suite runs on."""

import os
import subprocess
import sys
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.db import connection

from foundation.backups import back_up
from tests.servers import POSTPOLL

# The command, with a fault at its first stored file: by then the schema is built and the rows are loaded.
FAULTY = """
import os, signal, postpoll.console
def full(descriptor): raise OSError(28, "No space left on device")
def killed(descriptor): os.kill(os.getpid(), signal.SIGKILL)
os.fsync = {}
postpoll.console.main()
"""


@pytest.fixture
def new_database(transactional_db):
    """Its address. SQLite needs none."""
    if connection.vendor == "sqlite":
        yield ""
        return
    name = f"{connection.settings_dict['NAME']}_restored"
    connection.cursor().execute(f'DROP DATABASE IF EXISTS "{name}"')
    connection.cursor().execute(f'CREATE DATABASE "{name}"')
    yield urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    connection.cursor().execute(f'DROP DATABASE "{name}" WITH (FORCE)')


def test_a_restore_can_be_tried_again_after_each_kind_of_failure(new_database, field, tmp_path):
    field.send(field.record())
    good, short = tmp_path / "good.zip", tmp_path / "short.zip"
    back_up(good)
    with ZipFile(good) as whole, ZipFile(short, "w") as copy:
        for name in set(whole.namelist()) - {"tables/surveys_visit.jsonl"}:
            copy.writestr(name, whole.read(name))
    place = {"POSTPOLL_DATA": str(tmp_path / "new"), "DATABASE_URL": new_database}
    environment = os.environ | place | {"DJANGO_SETTINGS_MODULE": "postpoll.settings"}

    def run(*command):
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stderr

    code, said = run(*POSTPOLL, "restore", short)
    assert (code, "short.zip: is damaged" in said) == (1, True)
    code, said = run(sys.executable, "-c", FAULTY.format("full"), "restore", good)
    assert (code, "disk is full" in said, "restore again" in said) == (1, True, True)
    assert run(sys.executable, "-c", FAULTY.format("killed"), "restore", good) == (-9, "")
    assert run(*POSTPOLL, "restore", good) == run(*POSTPOLL, "backup", tmp_path / "after.zip") == (0, "")
    with ZipFile(good) as before, ZipFile(tmp_path / "after.zip") as after:
        assert before.namelist() == after.namelist()
        assert len(after.read("tables/surveys_visit.jsonl").splitlines()) == 2
