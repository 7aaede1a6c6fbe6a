"""Writes code, docs and tests from the parsed model, which it only reads."""
