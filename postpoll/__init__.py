"""Wiring only: settings, URLs and the console script."""
