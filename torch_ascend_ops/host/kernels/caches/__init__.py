"""Paged KV caches, and the fused steps that fill them."""
