"""Sharing a run with partners, and releasing it once the embargo allows."""
