"""Reductions, scans, statistics and sorting."""
