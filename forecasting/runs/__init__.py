"""Finished runs: their pages, downloads and API."""
