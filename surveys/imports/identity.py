"""The id of each row's interview, by which a row that is sent again is known."""

import hmac
import json
import uuid
from collections import Counter

import pandas as pd
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from sampling.models import Wave
from surveys.ballots.keys import private_key
from surveys.imports import screening
from surveys.imports.answers import Answers


def by_answers(wave: Wave, rows: pd.DataFrame, found: Answers) -> list[uuid.UUID]:
    """From the file's own ids, or else from the answers in clear. Never from a vote, which the id would give away."""
    return _ids(wave, rows, [found.clear[row] | found.coded[row] for row in rows.index])


def by_cells(wave: Wave, rows: pd.DataFrame, columns: pd.DataFrame) -> list[uuid.UUID]:
    """The same from all the columns that may hold answers, so that the ticks make no difference.

    One of them may hold a vote, so they go through an HMAC whose key is derived from the ballot key.
    """
    scalar = private_key(wave.study).private_numbers().private_value.to_bytes(32)
    key = HKDF(hashes.SHA256(), 32, salt=None, info=b"postpoll imported rows 1").derive(scalar)
    headings = sorted((heading for heading in columns if not screening.seems_personal(heading)), key=str.casefold)
    digests = []
    for cells in columns.loc[rows.index, headings].to_numpy():
        said = "\n".join(f"{heading}={cell}" for heading, cell in zip(headings, cells, strict=True) if cell)
        digests.append(hmac.digest(key, said.casefold().encode(), "sha256").hex())
    return _ids(wave, rows, digests)


def _ids(wave: Wave, rows: pd.DataFrame, contents: list) -> list[uuid.UUID]:
    namespace = uuid.uuid5(uuid.NAMESPACE_OID, f"{wave.study.created_at.timestamp()} {wave.pk}")
    seen: Counter[str] = Counter()
    ids = []
    for row, content in zip(rows.itertuples(), contents, strict=True):
        said = [row.seat_id, row.segment, row.booth, str(row.date), content]
        name = row.id.removeprefix("uuid:") or json.dumps(said, sort_keys=True)
        seen[name] += 1
        ids.append(uuid.uuid5(namespace, f"{name} {seen[name]}"))
    return ids
