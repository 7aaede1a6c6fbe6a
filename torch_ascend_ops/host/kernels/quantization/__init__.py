"""Quantisation, alone or after a norm or an activation, and compression."""
