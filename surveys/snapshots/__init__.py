"""Frozen, encrypted copies of a wave's accepted interviews: all that weights, tables and projections ever read."""

from surveys.snapshots.storage import nonrespondents, read
from surveys.snapshots.taking import take

__all__ = ["nonrespondents", "read", "take"]
