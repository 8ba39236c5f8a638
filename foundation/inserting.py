"""Inserting rows exactly as given."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model


def insert_new(model: type[Model], rows: Iterable[Sequence[Any]]) -> int:
    """Insert rows of every concrete field's value, skipping those that exist, and return how many were new.

    `bulk_create` cannot tell that, overwrites automatic timestamps, and takes twice as long.
    """
    database, fields = connections[DEFAULT_DB_ALIAS], model._meta.concrete_fields
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    values = [[field.get_db_prep_save(v, database) for field, v in zip(fields, row, strict=True)] for row in rows]
    with database.cursor() as cursor:
        statement = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING'
        cursor.executemany(statement, values)
        return cursor.rowcount
