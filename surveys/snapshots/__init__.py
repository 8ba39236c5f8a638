"""Frozen, encrypted copies of a wave's accepted interviews: all that weights, tables and projections ever read."""

from surveys.snapshots.holding import show, take
from surveys.snapshots.storage import nonrespondents, read, whole
from surveys.snapshots.taking import freeze

__all__ = ["freeze", "nonrespondents", "read", "show", "take", "whole"]
