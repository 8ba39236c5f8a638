"""Simulated fieldwork: the demo and the design planner."""
