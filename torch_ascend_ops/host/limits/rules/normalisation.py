"""Group and RMS normalisation. Layer and batch normalisation take any size that torch does."""

from __future__ import annotations

from typing import Any

from torch import Tensor

from .. import Broken, rule
from ._common import ABOVE_310P, ON_310P, ON_910B

_ROOT = "hicann/ops-nn: norm"
_GROUP_BACKWARD = f"{_ROOT}/group_norm_grad/op_host/op_api/aclnn_group_norm_backward.cpp"

_MAX_GROUP = 8000
_MAX_CHANNELS = 240_000
_BLOCK_BYTES = 32


@rule("aclnnGroupNorm", source=f"{_ROOT}/group_norm/op_host/op_api/aclnn_group_norm.cpp")
def positive_eps(eps: float) -> Broken | None:
    if eps <= 0:
        return Broken(f"eps is {eps}; it must be above 0", "Use a tiny one, such as 1e-12")
    return None


@rule(
    "aclnnGroupNormBackward",
    chips=ABOVE_310P,
    source=f"{_GROUP_BACKWARD}, and group_norm_grad_tiling_arch35.cpp",
)
def group_size(channels: int, groups: int) -> Broken | None:
    if channels // groups > _MAX_GROUP:
        return Broken(
            f"a group has {channels // groups} channels; for the gradient, the limit is {_MAX_GROUP}",
            "Use more groups, or layer_norm for one group",
        )
    return None


@rule("aclnnGroupNormBackward", chips=ON_910B, source=_GROUP_BACKWARD)
def channel_count(channels: int) -> Broken | None:
    if channels > _MAX_CHANNELS:
        return Broken(
            f"there are {channels} channels; for the gradient, the limit is {_MAX_CHANNELS}",
            "Split the groups over several calls",
        )
    return None


@rule("aclnnAddRmsNorm", source=f"{_ROOT}/add_rms_norm/op_host/op_api/aclnn_add_rms_norm.cpp")
def addends_match(x1: Tensor, x2: Tensor) -> Broken | None:
    if x1.shape != x2.shape:
        return Broken(
            f"x2 has shape {list(x2.shape)}; it must have the shape of x1, {list(x1.shape)}",
            "Expand it",
        )
    return None


@rule("aclnnRmsNorm", chips=ON_310P, source=f"{_ROOT}/rms_norm/docs/aclnnRmsNorm.md")
@rule("aclnnRmsNormGrad", chips=ON_310P, source=f"{_ROOT}/rms_norm_grad/docs/aclnnRmsNormGrad.md")
@rule(
    "aclnnAddLayerNorm", chips=ON_310P, source=f"{_ROOT}/add_layer_norm/docs/aclnnAddLayerNorm.md"
)
def row_fills_a_block(**named: Any) -> Broken | None:
    x = named["x1" if "x1" in named else "x"]
    least = _BLOCK_BYTES // x.element_size()
    if x.numel() and x.shape[-1] < least:
        return Broken(f"the last size is {x.shape[-1]}; for {x.dtype} it must be at least {least}")
    return None
