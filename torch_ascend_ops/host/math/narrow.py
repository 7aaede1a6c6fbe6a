"""Brings tensors of int4, float4, hifloat8 and E8M0 to Python kernels.

Note [Narrow dtypes]. torch cannot compute with these, so a kernel gets one byte for each element,
labelled with a dtype from _common/dtypes.py. It may slice and transpose such a tensor, and converts
it with math/quantization.py. In device memory two 4-bit elements share a byte. They are unpacked
before the kernel runs and packed after it, so every kernel sees the shape that CANN states.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from ..._common.tensors import tensors_in

_PACKED = "_packed_bytes_and_dim"


def split_bytes(raw: Tensor, dim: int = -1) -> Tensor:
    """Each uint8 as two, the low four bits first."""
    raw = raw.movedim(dim, -1)
    return torch.stack([raw & 0xF, raw >> 4], -1).flatten(-2).movedim(-1, dim)


def join_bytes(codes: Tensor, dim: int = -1) -> Tensor:
    low, high = codes.movedim(dim, -1).unflatten(-1, (codes.shape[dim] // 2, 2)).unbind(-1)
    return ((low & 0xF) | (high << 4)).movedim(-1, dim)


def labelled(raw: Tensor, dtype: torch.dtype, packed_dim: int) -> Tensor:
    """It reads no memory, as phase 1 must not: a packed tensor has only its shape until `opened`."""
    if packed_dim < 0:
        return raw.view(dtype)
    shape = list(raw.shape)
    shape[packed_dim] *= 2
    outline = raw.new_zeros(()).expand(shape).view(dtype)
    setattr(outline, _PACKED, (raw, packed_dim))
    return outline


def opened(value: Any) -> Any:
    if isinstance(value, list):
        return [opened(element) for element in value]
    if not hasattr(value, _PACKED):
        return value
    return split_bytes(*getattr(value, _PACKED)).view(value.dtype)


def write_back(given: Any, written: Any) -> None:
    for outline, codes in zip(tensors_in(given), tensors_in(written), strict=True):
        if hasattr(outline, _PACKED):
            raw, dim = getattr(outline, _PACKED)
            raw.copy_(join_bytes(codes.view(torch.uint8), dim))
