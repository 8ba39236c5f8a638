"""Records that could not become visits: conflicting copies, and those that could not be read."""

import hashlib
import json
from collections.abc import Iterable
from uuid import UUID

from foundation.models import Study, User
from surveys.ballots.seal import SEAL_BYTES
from surveys.intake.records import Record
from surveys.models import FormVersion, StrayRecord
from surveys.questionnaires.identifying import identifying_questions
from surveys.questionnaires.validation import secret_names

SEAL_CHARACTERS = -(-SEAL_BYTES // 3) * 4  # in base64
PERSONAL = {"latitude", "longitude", "note"}
Stray = tuple[object, StrayRecord.Kind, str, UUID | None]  # what was sent, its kind, the cause, the visit it contests


def secret_questions(study: Study) -> frozenset[str]:
    return frozenset(
        name for version in FormVersion.objects.filter(wave__study=study) for name in secret_names(version)
    )


def erased_questions(study: Study) -> frozenset[str]:
    """A phone that sends its work late must not bring back what was erased."""
    return identifying_questions(FormVersion.objects.filter(wave__study=study)) if study.erased_at else frozenset()


def keep(study: Study, sender: User, strays: Iterable[Stray]) -> None:
    """A resend adds nothing."""
    withheld, rows = secret_questions(study) | erased_questions(study), []
    fields = set(Record.__struct_fields__) - (PERSONAL if study.erased_at else set())
    for sent, kind, cause, visit in strays:
        content = json.dumps(_without_votes(sent, fields, withheld), sort_keys=True)
        rows.append(
            StrayRecord(
                study=study,
                sender=sender,
                kind=kind,
                visit_id=visit,
                digest=hashlib.sha256(content.encode()).hexdigest(),
                content=content,
                cause=cause.encode(errors="replace").decode().replace("\0", "")[:300],
            )
        )
    StrayRecord.objects.bulk_create(rows, ignore_conflicts=True)


def _without_votes(sent: object, fields: set[str], withheld: frozenset[str]) -> dict[str, object]:
    """A faulty sender might put a vote anywhere, so only a record's own fields stay, less the withheld answers."""
    record = {key: sent[key] for key in fields if key in sent} if isinstance(sent, dict) else {}
    for key in record.keys() & {"answers", "timings"}:
        given = record[key] if isinstance(record[key], dict) else {}
        record[key] = {name: value for name, value in given.items() if name not in withheld}
    if not (isinstance(record.get("seal"), str) and len(record["seal"]) == SEAL_CHARACTERS):
        record.pop("seal", None)
    return record
