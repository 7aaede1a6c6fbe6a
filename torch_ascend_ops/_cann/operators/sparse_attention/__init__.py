"""Attention over chosen keys, and the kernels that choose them."""
