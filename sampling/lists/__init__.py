"""The pages on which supervisors enter voter lists."""
