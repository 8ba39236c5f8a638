"""A study's houses: their rules, and which seats are in which."""
