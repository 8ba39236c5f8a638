"""What `python -m benchmarks` times, in the order of a study's life. `times` is the size: 0.1, 1 or 10."""
