"""Bridges to frameworks."""
