"""Checks, review and back-checks."""
