from django.db import models

from foundation.models.accounts import User
from foundation.models.studies import Study


class AuditEntry(models.Model):
    """Who did what. An entry never holds a vote, and only a typed reason could name a voter."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="audit_entries")
    user = models.ForeignKey(User, models.PROTECT, null=True)
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)
    reason = models.TextField(blank=True, default="", help_text="As someone typed it. Erasure removes it.")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
