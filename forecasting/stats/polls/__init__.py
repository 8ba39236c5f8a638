"""Forecasts from published polls, and the scorecard. `forecast.forecast` and `scorecard.score` are the ways in."""
