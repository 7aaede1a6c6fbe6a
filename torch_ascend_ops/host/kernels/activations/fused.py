"""Gated activations and softmaxes that are fused with a clamp, a scale or a mask."""

import math

import torch
from torch import Tensor
from torch.nn.functional import gelu

from ...._cann.checks import require_shape
from .. import kernel, require, wide

# What CANN gives a masked score. So a row that is wholly masked comes out uniform, and not NaN.
_MASKED = -10000.0


def _halved(x: Tensor, dim: int) -> list[int]:
    shape = list(x.shape)
    require(shape[dim] % 2 == 0, f"dim {dim} has size {shape[dim]}, which is not even")
    shape[dim] //= 2
    return shape


@kernel()
def aclnnGeluMul(x: Tensor, approximate: str | None) -> Tensor:
    gate, value = wide(x).unflatten(-1, (2, _halved(x, -1)[-1])).unbind(-2)
    return gelu(gate, approximate=approximate or "none").mul_(value)


@kernel()
def aclnnClippedSwiglu(
    x: Tensor,
    group_sizes: Tensor | None,
    dim: int,
    alpha: float,
    limit: float,
    bias: float,
    interleaved: bool,
) -> Tensor:
    """A row is all that follows `dim`. Rows beyond the groups, which a card skips, are zero."""
    require(limit > 0, f"the limit is {limit}; it must be positive")
    shape = _halved(x, dim)
    rows = wide(x).reshape(math.prod(x.shape[:dim]), math.prod(x.shape[dim:]))
    gate, value = (rows[:, ::2], rows[:, 1::2]) if interleaved else rows.tensor_split(2, 1)
    gate = gate.clamp(max=limit)
    y = (gate * alpha).sigmoid_().mul_(gate).mul_(value.clamp(-limit, limit).add_(bias))
    if group_sizes is not None:
        y.masked_fill_(torch.arange(len(y), device=y.device)[:, None] >= group_sizes.sum(), 0)
    return y.reshape(shape)


def _check_mask(scores: Tensor, mask: Tensor, makes_mask: bool) -> None:
    require(not makes_mask, "fixed_triu_mask must be false")
    require_shape("mask", mask, *mask.shape[:2], *scores.shape[2:])


@kernel()
def aclnnScaledMaskedSoftmax(x: Tensor, mask: Tensor, scale: float, makes_mask: bool) -> Tensor:
    _check_mask(x, mask, makes_mask)
    return (wide(x) * scale).masked_fill_(mask, _MASKED).softmax(-1)


@kernel()
def aclnnScaledMaskedSoftmaxBackward(
    grad: Tensor, y: Tensor, mask: Tensor, scale: float, makes_mask: bool
) -> Tensor:
    _check_mask(y, mask, makes_mask)
    require_shape("the gradient", grad, *y.shape)
    dx = torch._softmax_backward_data(wide(grad), wide(y), -1, torch.float32)
    return dx.mul_(scale).masked_fill_(mask, 0)


@kernel()
def aclnnMaskedSoftmaxWithRelPosBias(
    x: Tensor, mask: Tensor | None, bias: Tensor, scale: float, precision: int
) -> Tensor:
    """x is [batch, window, head, row, column], or has its first two merged. All is in float32."""
    heads, *square = x.shape[-3:]
    require(bias.shape[-3:] == x.shape[-3:], f"the bias must end in {[heads, *square]}")
    scores = (wide(x) * scale).add_(bias.reshape(heads, *square))
    if mask is not None:
        require(list(mask.shape[-2:]) == square, f"the mask must end in {square}")
        windows = mask.reshape(-1, 1, *square)
        scores = scores.reshape(-1, len(windows), heads, *square).add_(windows)
    return scores.softmax(-1).view(x.shape)
