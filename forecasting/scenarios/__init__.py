"""Named sets of settings, and their editors."""
