"""Writing to the audit log."""

from foundation.models import AuditEntry, Study, User


def record(study: Study, user: User | None, action: str, detail: str = "", reason: str = "") -> None:
    """The `reason` is as someone typed it, and may name a voter, so a study that has been erased keeps none."""
    if study.watched_by:
        study, detail = study.watched_by, f"{study}: {detail}" if detail else study.name
    reason = "" if study.erased_at else reason
    AuditEntry.objects.create(study=study, user=user, action=action[:100], detail=detail, reason=reason)
