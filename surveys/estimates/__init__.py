"""Weighting a wave, its tables and its methods report."""
