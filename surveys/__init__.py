"""Questionnaires, visits, ballots, quality checks, weights and tables; the phone app."""
