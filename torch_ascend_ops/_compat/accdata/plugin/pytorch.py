"""Converts between torch's tensors and accdata's, without copying."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from .._tensor import DATA_TYPES, TORCH_DTYPES, Tensor, TensorList
from ..types import TensorLayout

to_torch_type = TORCH_DTYPES

_CHANNEL_AXES = {TensorLayout.NCHW: 1, TensorLayout.NHWC: 3}


def _in_memory_order(tensor: torch.Tensor) -> torch.Tensor:
    """Axes by falling stride. One of size 1, or broadcast, has no place in memory, and stays."""
    movable = [
        axis for axis in range(tensor.dim()) if tensor.size(axis) > 1 and tensor.stride(axis)
    ]
    by_stride = sorted(movable, key=tensor.stride, reverse=True)
    return tensor.movedim(by_stride, movable)


def _has_layout(tensor: torch.Tensor, layout: TensorLayout) -> bool:
    return layout in _CHANNEL_AXES and tensor.dim() == 4 and tensor.size(_CHANNEL_AXES[layout]) == 3


def _guess_layout(tensor: torch.Tensor) -> TensorLayout:
    for layout in _CHANNEL_AXES:
        if _has_layout(tensor, layout):
            return layout
    if tensor.dim() == 4:
        raise TypeError(f"the shape {list(tensor.shape)} is neither NCHW nor NHWC with 3 channels")
    return TensorLayout.PLAIN


def _wrap(tensor: torch.Tensor, layout: TensorLayout) -> Tensor:
    in_memory = _in_memory_order(tensor)
    # `layout` describes the memory, unless it can only be meant for the view.
    is_about_view = _has_layout(tensor, layout) and not _has_layout(in_memory, layout)
    return Tensor((tensor if is_about_view else in_memory).detach(), layout)


def to_accdata_tensorlist(
    tl: Sequence[torch.Tensor], layout: TensorLayout | None = None
) -> TensorList:
    if not isinstance(tl, list):
        raise TypeError(f"expected a list of tensors, not {type(tl).__name__}")
    for index, tensor in enumerate(tl):
        if not isinstance(tensor, torch.Tensor) or not tensor.is_cpu:
            raise TypeError(f"element {index} is not a CPU tensor")
        if tensor.dtype not in DATA_TYPES:
            raise TypeError(f"element {index} is {tensor.dtype}; accdata takes uint8 and float32")
    if layout is None:
        layout = _guess_layout(_in_memory_order(tl[0])) if tl else TensorLayout.PLAIN
    return TensorList(_wrap(tensor, layout) for tensor in tl)


def to_torch_tensor(t: Tensor) -> torch.Tensor:
    if not isinstance(t, Tensor) or t.DataType() not in to_torch_type:
        raise TypeError("expected an accdata Tensor of uint8 or float32")
    return t._data.detach()


def to_torch_tensorlist(tl: TensorList) -> list[torch.Tensor]:
    if not isinstance(tl, TensorList):
        raise TypeError(f"expected a TensorList, not {type(tl).__name__}")
    return [to_torch_tensor(tensor) for tensor in tl]
