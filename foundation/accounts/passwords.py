"""What a new password ends."""

from django.utils import timezone

from foundation.accounts.tokens import revoke
from foundation.models import Role, SignInLink, User


class EndOldAccess:
    """Revokes whatever someone who knew the old password could have kept.

    It is a password validator because Django tells those of every change, from a page or a command.
    """

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password passes."""

    def get_help_text(self) -> str:
        return "A new password revokes your API tokens. Interviewers’ phones stay signed in."

    def password_changed(self, password: str, user: User) -> None:
        """A phone is signed in by a card and not by the password, and revoking it would quarantine its work."""
        revoke(user.devices.exclude(role=Role.INTERVIEWER), user)
        now = timezone.now()
        user.links.filter(purpose=SignInLink.Purpose.PASSWORD, used_at=None, expires_at__gt=now).update(expires_at=now)
