"""Writing to the audit log."""

from foundation.models import AuditEntry, Study, User


def record(study: Study, user: User | None, action: str, detail: str = "", reason: str = "") -> None:
    AuditEntry.objects.create(study=study, user=user, action=action[:100], detail=detail, reason=reason)
