"""Rows that leave the server, with the director's approval."""
