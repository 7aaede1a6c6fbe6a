"""Puts operators into torch's dispatcher."""
