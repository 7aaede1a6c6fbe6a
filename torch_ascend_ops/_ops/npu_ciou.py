"""torch_npu's npu_ciou and its gradient, on our kernels, with torch_npu's rules for dtypes."""

from __future__ import annotations

import torch
from torch import Tensor

from .._operator import soc_family

_ops = torch.ops.torch_ascend_ops


def _mode_name(mode: int, is_cross: bool) -> str:
    if is_cross:
        raise RuntimeError(
            "npu_ciou: no CANN kernel implements is_cross=True, although it is the default. Pass "
            "is_cross=False, or broadcast the boxes in torch_ascend_ops.ciou."
        )
    return "iof" if mode == 1 else "iou"


def _output_dtypes(input: Tensor, gtboxes: Tensor) -> tuple[torch.dtype, torch.dtype]:
    overlap = torch.float16 if torch.float16 in (input.dtype, gtboxes.dtype) else torch.float32
    return overlap, overlap if soc_family() == "Ascend950" else torch.float32


def outputs(
    input: Tensor, gtboxes: Tensor, trans: bool, is_cross: bool, mode: int, atan_sub_flag: bool
) -> tuple[Tensor, ...]:
    _mode_name(mode, is_cross)
    dtypes = _output_dtypes(input, gtboxes)
    return tuple(input.new_empty((1, input.shape[1]), dtype=dtype) for dtype in dtypes)


def forward(
    input: Tensor, gtboxes: Tensor, trans: bool, is_cross: bool, mode: int, atan_sub_flag: bool
) -> tuple[Tensor, Tensor]:
    overlap, atan_sub = _ops._ciou_forward(
        input.float(), gtboxes.float(), trans, _mode_name(mode, is_cross)
    )
    overlap_dtype, atan_sub_dtype = _output_dtypes(input, gtboxes)
    return overlap.to(overlap_dtype), atan_sub.to(atan_sub_dtype)


def backward(
    grad: Tensor,
    bboxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor | None,
    trans: bool,
    is_cross: bool,
    mode: int,
) -> tuple[Tensor, Tensor]:
    pair, options = (bboxes.float(), gtboxes.float()), (trans, _mode_name(mode, is_cross))
    if atan_sub is None:
        atan_sub = _ops._ciou_forward(*pair, *options)[1]
    first, second = _ops._ciou_backward(grad.float().flatten(), *pair, atan_sub.float(), *options)
    return first.to(bboxes.dtype), second.to(gtboxes.dtype)


def score_output(
    input: Tensor, gtboxes: Tensor, trans: bool, is_cross: bool, mode: int, atan_sub_flag: bool
) -> Tensor:
    return outputs(input, gtboxes, trans, is_cross, mode, atan_sub_flag)[0]


def score(
    input: Tensor, gtboxes: Tensor, trans: bool, is_cross: bool, mode: int, atan_sub_flag: bool
) -> Tensor:
    return torch.ops.npu._npu_ciou(input, gtboxes, trans, is_cross, mode, atan_sub_flag)[0]
