"""Hyper-connections, which widen a residual stream."""
