"""Activations that torch lacks."""

from torch import Tensor

from .precision import wide

FAST_GELU_SLOPE = 1.702


def fast_gelu(x: Tensor) -> Tensor:
    return (wide(x) * FAST_GELU_SLOPE).sigmoid_().mul_(x)
