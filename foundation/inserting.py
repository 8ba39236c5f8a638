"""Inserting rows exactly as given."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

ROWS_A_STATEMENT = 250  # within SQLite's limit on parameters


def insert_new(model: type[Model], rows: Iterable[Sequence[Any]]) -> int:
    """Insert rows of every concrete field's value, skipping those that exist, and return how many were new.

    `bulk_create` cannot tell that, overwrites automatic timestamps, and takes twice as long.
    """
    database, fields = connections[DEFAULT_DB_ALIAS], model._meta.concrete_fields
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    values = [[field.get_db_prep_save(v, database) for field, v in zip(fields, row, strict=True)] for row in rows]
    new = 0
    with database.cursor() as cursor:
        for start in range(0, len(values), ROWS_A_STATEMENT):
            some = values[start : start + ROWS_A_STATEMENT]
            tuples = ", ".join([f"({marks})"] * len(some))
            statement = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {tuples} ON CONFLICT DO NOTHING'
            cursor.execute(statement, [value for row in some for value in row])
            new += cursor.rowcount
    return new
