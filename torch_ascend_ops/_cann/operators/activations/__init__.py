"""Activation functions, gated ones, and softmax."""
