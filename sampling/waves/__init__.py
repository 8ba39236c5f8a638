"""Waves and their designs."""
