"""Fused steps of transformer layers: rotary embeddings, gated activations and the QKV split."""

import torch
from torch import Tensor
from torch.nn.functional import gelu, silu

from .._kernel import kernel, store
from .._types import Out
from ._layers import wide

aten = torch.ops.aten

_ROTATE_HALVES, _ROTATE_NEIGHBOURS = 0, 1
_FAST_GELU_SLOPE = 1.702


def _halves(x: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    if x.shape[dim] % 2:
        raise ValueError(f"dim {dim} has size {x.shape[dim]}, which is not even")
    first, second = wide(x).tensor_split(2, dim)
    return first, second


def _rotated(x: Tensor, mode: int) -> Tensor:
    """Each pair of features turned by a right angle."""
    if mode == _ROTATE_HALVES:
        first, second = _halves(x, -1)
        return torch.cat([-second, first], dim=-1)
    if mode == _ROTATE_NEIGHBOURS:
        return _rotated(x.unflatten(-1, (-1, 2)), _ROTATE_HALVES).flatten(-2)
    raise NotImplementedError("the host runtime has only the rotary modes half and interleave")


@kernel()
def aclnnRotaryPositionEmbeddingV2(
    x: Tensor, cos: Tensor, sin: Tensor, mode: int, rotation: Tensor | None
) -> Tensor:
    rotated = _rotated(x, mode) if rotation is None else wide(x) @ wide(rotation)
    return (wide(x) * cos).addcmul_(rotated, sin)


@kernel()
def aclnnRotaryPositionEmbeddingGrad(
    grad: Tensor,
    cos: Tensor,
    sin: Tensor,
    x: Tensor | None,
    mode: int,
    dx: Out,
    d_cos: Out | None,
    d_sin: Out | None,
) -> None:
    grad = wide(grad)
    store(dx, grad * cos - _rotated(grad * sin, mode))
    if x is not None and d_cos is not None and d_sin is not None:
        store(d_cos, (grad * x).sum_to_size(cos.shape))
        store(d_sin, (grad * _rotated(x, mode)).sum_to_size(sin.shape))


@kernel()
def aclnnSwiGlu(x: Tensor, dim: int) -> Tensor:
    gate, value = _halves(x, dim)
    return silu(gate).mul_(value)


@kernel()
def aclnnSwiGluGrad(grad: Tensor, x: Tensor, dim: int) -> Tensor:
    gate, value = _halves(x, dim)
    return torch.cat([aten.silu_backward(grad * value, gate), grad * silu(gate)], dim)


@kernel()
def aclnnGeGluV3(x: Tensor, dim: int, uses_tanh: int, gate_first: bool) -> tuple[Tensor, Tensor]:
    gate, value = _halves(x, dim)[:: 1 if gate_first else -1]
    activated = gelu(gate, approximate="tanh" if uses_tanh else "none")
    return activated * value, activated


@kernel()
def aclnnGeGluV3Backward(
    grad: Tensor, x: Tensor, activated: Tensor, dim: int, uses_tanh: int, gate_first: bool
) -> Tensor:
    order = 1 if gate_first else -1
    gate, value = _halves(x, dim)[::order]
    d_gate = aten.gelu_backward(grad * value, gate, approximate="tanh" if uses_tanh else "none")
    return torch.cat([d_gate, wide(grad) * activated][::order], dim)


@kernel()
def aclnnFastGelu(x: Tensor) -> Tensor:
    return (wide(x) * _FAST_GELU_SLOPE).sigmoid_().mul_(x)


@kernel()
def aclnnFastGeluBackward(grad: Tensor, x: Tensor) -> Tensor:
    return aten.silu_backward(wide(grad), wide(x) * _FAST_GELU_SLOPE)


@kernel()
def aclnnTransformBiasRescaleQkv(
    qkv: Tensor, bias: Tensor, heads: int
) -> tuple[Tensor, Tensor, Tensor]:
    query, key, value = (wide(qkv) + bias).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    return query * query.shape[-1] ** -0.5, key, value
