"""Helpers that every other part may import. They import no part of this package."""
