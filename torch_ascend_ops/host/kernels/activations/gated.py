"""Fused steps of transformer layers: gated activations and the QKV split."""

import torch
from torch import Tensor
from torch.nn.functional import gelu, silu

from ...math.activations import FAST_GELU_SLOPE, fast_gelu
from .. import kernel, wide

aten = torch.ops.aten


def _halves(x: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    first, second = wide(x).tensor_split(2, dim)
    return first, second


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
    return fast_gelu(x)


@kernel()
def aclnnFastGeluBackward(grad: Tensor, x: Tensor) -> Tensor:
    return aten.silu_backward(wide(grad), wide(x) * FAST_GELU_SLOPE)


@kernel()
def aclnnTransformBiasRescaleQkv(
    qkv: Tensor, bias: Tensor, heads: int
) -> tuple[Tensor, Tensor, Tensor]:
    query, key, value = (wide(qkv) + bias).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    return query * query.shape[-1] ** -0.5, key, value
