"""Seats, phases, candidates, past results, booths and census profiles."""
