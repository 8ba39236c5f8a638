"""Plain functions and frozen dataclasses over NumPy and pandas, with no Django."""
