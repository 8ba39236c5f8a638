"""Seat boundaries, for the map."""
