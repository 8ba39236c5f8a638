"""Forecasts from published polls, the scorecard and the seat calculator: pages, jobs and API."""
