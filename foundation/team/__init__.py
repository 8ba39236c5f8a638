"""A study's team."""
