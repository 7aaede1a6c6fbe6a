"""Pooling and unpooling. Most of CANN's checks on a window are also torch's, so the kernels raise."""

from __future__ import annotations

import math

from torch import Tensor

from .. import Broken, Chip, rule
from ._common import BELOW_950, ON_310P

_ROOT = "hicann/ops-nn: pooling"


@rule(
    "aclnnAdaptiveAvgPool2d",
    "aclnnAdaptiveAvgPool3d",
    "aclnnAdaptiveMaxPool2d",
    "aclnnAdaptiveMaxPool3d",
    source=f"{_ROOT}/adaptive_*_pool?d/op_api/aclnn_adaptive_*.cpp",
)
def output_has_elements(size: list[int], operator: str, chip: Chip) -> Broken | None:
    if 0 in size and (operator != "aclnnAdaptiveAvgPool2d" or chip in BELOW_950):
        return Broken(f"the output size is {size}; each must be at least 1")
    return None


@rule(
    "aclnnAdaptiveAvgPool3d",
    chips=BELOW_950,
    source=f"{_ROOT}/adaptive_avg_pool3d/op_api/aclnn_adaptive_avg_pool3d.cpp",
)
def input_has_elements(self: Tensor) -> Broken | None:
    if not self.numel():
        return Broken(
            f"the input has shape {list(self.shape)}; it may not be empty", "Skip an empty batch"
        )
    return None


@rule(
    "aclnnAvgPool2dBackward",
    chips=ON_310P,
    source=f"{_ROOT}/avg_pool3_d_grad/op_api/aclnn_avgpool2d_backward.cpp",
)
def small_divisor(grad: Tensor, divisor: int) -> Broken | None:
    if grad.numel() and abs(divisor) > 255:
        return Broken(
            f"divisor_override is {divisor}; for the gradient, it must be from -255 to 255",
            "Pass 1, and divide the result",
        )
    return None


@rule(
    "aclnnMaxUnpool2d",
    source="hicann/ops-nn: index/scatter_elements/op_api/aclnn_max_unpool2d.cpp",
)
def unpooling_enlarges(self: Tensor, size: list[int]) -> Broken | None:
    if math.prod(size) < math.prod(self.shape[-2:]):
        return Broken(
            f"the output size is {size}; it must have at least the area of the input's, "
            f"{list(self.shape[-2:])}"
        )
    return None
