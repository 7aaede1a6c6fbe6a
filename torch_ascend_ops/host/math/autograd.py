"""Gradients that are no hot path, from the forward formula."""

from collections.abc import Callable

import torch
from torch import Tensor


def gradients(function: Callable[..., Tensor], grad: Tensor, *inputs: Tensor) -> tuple[Tensor, ...]:
    """Those of `function` at `inputs`, for a result whose gradient is `grad`."""
    leaves = [each.detach().requires_grad_() for each in inputs]
    with torch.enable_grad():
        result = function(*leaves)
    grad = grad.reshape(result.shape) if grad.numel() == result.numel() else grad.expand_as(result)
    return torch.autograd.grad(result, leaves, grad.to(result.dtype))


def linear_gradient(function: Callable[[Tensor], Tensor], grad: Tensor, size: list[int]) -> Tensor:
    """That of a linear function depends only on its input's size."""
    return gradients(function, grad, grad.new_zeros(size))[0]


def softmax_gradient(y: Tensor, grad: Tensor, dims: list[int]) -> Tensor:
    return y * (grad - (grad * y).sum(dims, keepdim=True))
