from foundation.models.accounts import Device, SignInLink, User
from foundation.models.audit import AuditEntry
from foundation.models.jobs import Job
from foundation.models.studies import Membership, Role, Study
from foundation.models.uploads import Upload

__all__ = ["AuditEntry", "Device", "Job", "Membership", "Role", "SignInLink", "Study", "Upload", "User"]
