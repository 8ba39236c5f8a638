"""Designs, draws, voter lists and assignments."""
