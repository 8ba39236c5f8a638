"""Receiving fieldwork."""
