"""Padding."""

from __future__ import annotations

import torch
from torch import Tensor

from .. import Broken, rule

_ROOT = "hicann/ops-math: conversion"
_MAX_BFLOAT16_PADDING = 7


@rule(
    "aclnnReflectionPad2dBackward",
    "aclnnReplicationPad2dBackward",
    source=f"{_ROOT}/pad_v3_grad_replicate/op_host/op_api/aclnn_pad2d_backward.cpp",
)
def bfloat16_gradient(grad: Tensor, padding: list[int]) -> Broken | None:
    is_wide = any(padding[2:]) and max(padding) > _MAX_BFLOAT16_PADDING
    if grad.dtype == torch.bfloat16 and (is_wide or min(padding) < 0):
        return Broken(
            f"the padding is {padding}; for a gradient in torch.bfloat16, none may be negative, "
            f"nor above {_MAX_BFLOAT16_PADDING} if the top or bottom is padded",
            "Pad in torch.float32",
        )
    return None


@rule("aclnnConstantPadNd", source=f"{_ROOT}/pad_v3/op_api/aclnn_constant_pad_nd.cpp")
def empty_result(pad: list[int], out: Tensor) -> Broken | None:
    if max(pad, default=0) > 0 and 0 in out.shape[-(len(pad) // 2) :]:
        return Broken(
            f"the padding {pad} gives the shape {list(out.shape)}; if it adds anything, no "
            "dimension that it covers may end up empty",
            "Make the empty result with new_empty",
        )
    return None
