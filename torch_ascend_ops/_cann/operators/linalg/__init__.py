"""Decompositions, solvers and distances."""
