"""Each kernel in plain torch. Without a card these run in its place; on one, they are the oracle."""

import torch
from torch import Tensor
from torch.nn import functional

from torch_ascend_ops import host_kernel


@host_kernel("aclnnRmsNorm")
def rms_norm(x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    rstd = torch.rsqrt(x.float().square().mean(-1, keepdim=True) + epsilon)
    return (x * rstd * gamma).to(x.dtype), rstd


@host_kernel("aclnnRmsNormGrad")
def rms_norm_grad(dy: Tensor, x: Tensor, rstd: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    normal, scaled = x * rstd, dy.float() * gamma
    dx = (scaled - normal * (scaled * normal).mean(-1, keepdim=True)) * rstd
    return dx.to(x.dtype), (dy * normal).sum_to_size(gamma.shape)


@host_kernel("aclnnSwiGlu")
def swiglu(x: Tensor, dim: int) -> Tensor:
    gate, value = x.float().tensor_split(2, dim)
    return (functional.silu(gate) * value).to(x.dtype)


@host_kernel("aclnnSwiGluGrad")
def swiglu_grad(dy: Tensor, x: Tensor, dim: int) -> Tensor:
    gate, value = x.float().tensor_split(2, dim)
    sigmoid = gate.sigmoid()
    slope = sigmoid * (1 + gate * (1 - sigmoid))
    return torch.cat((dy * value * slope, dy * gate * sigmoid), dim).to(x.dtype)


@host_kernel("aclnnForeachLerpScalar")
def foreach_lerp(starts: list[Tensor], ends: list[Tensor], weight: float) -> list[Tensor]:
    return [start.lerp(end, weight) for start, end in zip(starts, ends, strict=True)]


@host_kernel("aclnnAminmax")
def aminmax(self: Tensor, dim: list[int], keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.amin(dim, keepdim), self.amax(dim, keepdim)


@host_kernel("aclnnTopk")
def topk(self: Tensor, k: int, dim: int, largest: bool, sort: bool) -> tuple[Tensor, Tensor]:
    return self.topk(k, dim, largest, sort)


@host_kernel("aclnnLayerNorm")
def layer_norm(
    x: Tensor, shape: list[int], weight: Tensor | None, bias: Tensor | None, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    return torch.native_layer_norm(x, shape, weight, bias, eps)


@host_kernel("aclnnGeluMul")
def gelu_mul(x: Tensor, approximate: str) -> Tensor:
    gate, value = x.float().tensor_split(2, -1)
    return (functional.gelu(gate.contiguous(), approximate=approximate) * value).to(x.dtype)


@host_kernel("aclnnCumsum")
def cumsum(self: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    return self.cumsum(dim, dtype=dtype)


@host_kernel("aclnnInplaceLeakyRelu")
def leaky_relu_(self: Tensor, slope: float) -> None:
    functional.leaky_relu_(self, slope)


@host_kernel("aclnnLerp")
def lerp(self: Tensor, end: Tensor, weight: Tensor) -> Tensor:
    return self.lerp(end, weight)
