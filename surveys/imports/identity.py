"""The id of each row's interview, by which a row that is sent again is known."""

import hmac
from collections import Counter
from collections.abc import Iterable
from uuid import NAMESPACE_OID, UUID, uuid5

import pandas as pd
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from sampling.models import Wave
from surveys.ballots.keys import private_key
from surveys.imports import screening


def of_rows(wave: Wave, rows: pd.DataFrame, columns: pd.DataFrame) -> list[UUID]:
    """From the file's own ids, or else from a row's place, day and cells, whatever is kept of them.

    A cell may hold a vote, so they go through an HMAC whose key is derived from the ballot key.
    """
    names = rows["id"].str.removeprefix("uuid:")
    if not (nameless := rows[names == ""]).empty:
        scalar = private_key(wave.study).private_numbers().private_value.to_bytes(32)
        key = HKDF(hashes.SHA256(), 32, salt=None, info=b"postpoll imported rows 1").derive(scalar)
        places = nameless[["seat_id", "segment", "booth", "date"]].itertuples(index=False, name=None)
        names[nameless.index] = [
            hmac.digest(key, f"{' '.join(map(str, place))} {cells}".casefold().encode(), "sha256").hex()
            for place, cells in zip(places, _cells(columns.loc[nameless.index]), strict=True)
        ]
    return numbered(wave, names)


def numbered(wave: Wave, names: Iterable[str]) -> list[UUID]:
    """An id for each name. Rows that say the same are told apart by their count."""
    namespace = uuid5(NAMESPACE_OID, f"{wave.study.created_at.timestamp()} {wave.pk}")
    seen: Counter[str] = Counter()
    ids = []
    for name in names:
        seen[name] += 1
        ids.append(uuid5(namespace, f"{name} {seen[name]}"))
    return ids


def _cells(columns: pd.DataFrame) -> list[str]:
    """Each row as text. The order of the columns, empty cells and the program's own records make no difference."""
    headings = sorted((heading for heading in columns if not screening.seems_personal(heading)), key=str.casefold)
    return [
        "\n".join([f"{heading}={cell}" for heading, cell in zip(headings, cells, strict=True) if cell])
        for cells in columns[headings].to_numpy().tolist()
    ]
