"""Projection models, scenarios, poll models, scoring and release."""
