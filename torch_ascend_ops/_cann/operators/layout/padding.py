"""Padding. `padding` has two margins for each of the last dimensions, the very last first."""

import torch
from torch import Tensor

from .. import Broken, Call, Faults, Out, limit, require, require_shape

_ROOT = "hicann/ops-math: conversion"
_MAX_BFLOAT16_PADDING = 7


class ConstantPad(Call):
    prototypes = {"aclnnConstantPadNd": "_ padding _ out"}

    padding: list[int]
    out: Out

    @limit(source=f"{_ROOT}/pad_v3/op_api/aclnn_constant_pad_nd.cpp")
    def empty_result(self) -> Faults:
        if max(self.padding, default=0) > 0 and 0 in self.out.shape[-(len(self.padding) // 2) :]:
            yield Broken(
                f"the padding {self.padding} gives the shape {list(self.out.shape)}; if it adds "
                "anything, no dimension that it covers may end up empty",
                "Make the empty result with new_empty",
            )


class PadGradient(Call):
    prototypes = {
        f"aclnn{mode}Pad{rank}dBackward": "grad x padding"
        for mode in ("Reflection", "Replication")
        for rank in (1, 2, 3)
    }

    grad: Tensor
    x: Tensor
    padding: list[int]

    def check(self) -> None:
        rank = int(self.operator.removesuffix("dBackward")[-1])
        require(len(self.padding) == 2 * rank, f"the padding needs {2 * rank} values")
        require_shape("the gradient", self.grad, *self.x.shape[:-rank], *self.grad.shape[-rank:])

    @limit(
        source=f"{_ROOT}/pad_v3_grad_replicate/op_host/op_api/aclnn_pad2d_backward.cpp",
        operators=["aclnnReflectionPad2dBackward", "aclnnReplicationPad2dBackward"],
    )
    def bfloat16_gradient(self) -> Faults:
        is_wide = any(self.padding[2:]) and max(self.padding) > _MAX_BFLOAT16_PADDING
        if self.grad.dtype == torch.bfloat16 and (is_wide or min(self.padding) < 0):
            yield Broken(
                f"the padding is {self.padding}; for a gradient in torch.bfloat16, none may be "
                f"negative, nor above {_MAX_BFLOAT16_PADDING} if the top or bottom is padded",
                "Pad in torch.float32",
            )
