"""Backups: a ZIP file of every table and stored file, without the keys. Either database restores from either.

A table is lines of JSON: its columns' names, then its rows.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.functions import Cast

from foundation.errors import InputError
from foundation.inserting import insert_new
from foundation.models import Upload

FORMAT = 1
MANIFEST = "postpoll-backup.json"
LIBRARY_APPS = {"auth", "axes", "contenttypes", "sessions"}
CHUNK = 2_000


def back_up(path: Path) -> None:
    """Safe while the server runs. The tables are read at one instant. A backup that fails leaves nothing behind."""
    if path.exists() or not path.parent.is_dir():
        raise InputError("exists already, or its folder does not. Give a new file's name", file=str(path))
    if not settings.DATA.is_dir() or not (
        migrations := sorted(MigrationExecutor(connection).loader.applied_migrations)
    ):
        raise InputError(f"There is nothing to back up in {settings.DATA}. Check POSTPOLL_DATA and DATABASE_URL.")
    try:
        with TemporaryDirectory(dir=path.parent, suffix=".partial") as folder:
            with NamedTemporaryFile(dir=folder, delete=False) as draft:
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": migrations}))
                    _write(archive, _models(migrations))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).rename(path)
    except OSError as error:
        raise InputError(f"could not be written ({error})", file=str(path)) from None


def _write(archive: ZipFile, models: list[type[Model]]) -> None:
    """The files come first, straight after the instant, because a job may soon delete one that a row names."""
    with _one_instant():
        for file in sorted(settings.MEDIA_ROOT.rglob("*")):
            if file.is_file() and not file.name.startswith("tmp"):
                with suppress(FileNotFoundError):
                    archive.write(file, f"files/{file.relative_to(settings.MEDIA_ROOT).as_posix()}")
        for model in models:
            rows = model._base_manager.values_list(*map(_column, model._meta.concrete_fields))
            if model._meta.label == Upload._meta.label:  # their files are left out, and their previews may hold names
                rows = rows.none()
            with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as table:
                table.write(msgspec.json.encode([field.attname for field in model._meta.concrete_fields]) + b"\n")
                waiting = rows.iterator(CHUNK)
                while some := list(islice(waiting, CHUNK)):
                    table.write(msgspec.json.Encoder().encode_lines(some))


def _column(field: Field) -> str | Cast:
    """JSON travels as text, and is never parsed."""
    return Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname


def _stored(field: Field, database: Any, value: Any) -> Any:
    return value if isinstance(field, JSONField) else field.get_db_prep_save(field.to_python(value), database)


def restore(path: Path) -> None:
    """Into an empty database: build the schema as it was, load the rows, then migrate to today's."""
    settings.DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    if connection.introspection.table_names():
        raise InputError("The database is not empty. Restore into a new POSTPOLL_DATA folder, or a new database.")
    with _opened(path) as archive:
        manifest, executor = json.loads(archive.read(MANIFEST)), MigrationExecutor(connection)
        migrations = [(app, name) for app, name in manifest["migrations"] if app not in LIBRARY_APPS]
        if manifest["format"] > FORMAT or not set(migrations) <= set(executor.loader.graph.nodes):
            raise InputError("was made by a later Postpoll. Upgrade first", file=str(path))
        executor.migrate(sorted(dict(migrations).items()))
        models = _models(migrations)
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                with archive.open(f"tables/{model._meta.db_table}.jsonl") as table:
                    rows = map(msgspec.json.decode, table)
                    order = [*map(next(rows).index, (field.attname for field in model._meta.concrete_fields))]
                    while some := [[row[place] for place in order] for row in islice(rows, CHUNK)]:
                        insert_new(model, some, _stored)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            archive.extractall(settings.DATA, [name for name in archive.namelist() if name.startswith("files/")])
    call_command("migrate", verbosity=0, skip_checks=True)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # or it plans its first queries blind


def _opened(path: Path) -> ZipFile:
    try:
        archive = ZipFile(path)
    except (OSError, BadZipFile) as error:
        raise InputError(f"cannot be opened as a backup ({error})", file=str(path)) from None
    if MANIFEST not in archive.namelist() or archive.testzip():
        raise InputError("is damaged, or is not a Postpoll backup", file=str(path))
    return archive


def _models(migrations: list[tuple[str, str]]) -> list[type[Model]]:
    """The models as those migrations left them."""
    apps = MigrationExecutor(connection).loader.project_state(migrations).apps
    return [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label not in LIBRARY_APPS]


@contextmanager
def _one_instant() -> Iterator[None]:
    """A reading transaction, which holds up no writer."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            cursor.execute("SELECT COUNT(*) FROM django_migrations")  # the instant is that of the first read
            yield
        finally:
            cursor.execute("ROLLBACK")
