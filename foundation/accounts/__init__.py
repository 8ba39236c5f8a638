"""Signing in: passwords, single-use links and tokens."""
