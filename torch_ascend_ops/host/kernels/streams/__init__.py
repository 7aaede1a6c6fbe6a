"""Kernels that only occupy a stream."""
