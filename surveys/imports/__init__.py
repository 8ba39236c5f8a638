"""Interviews that were collected in ODK, Kobo or a spreadsheet."""
