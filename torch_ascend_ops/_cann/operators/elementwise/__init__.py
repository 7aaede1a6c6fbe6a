"""Arithmetic, comparisons and casts, element by element."""
