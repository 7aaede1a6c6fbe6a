"""Rewrites of the functional graphs that AOTAutograd gives, one to a module."""
