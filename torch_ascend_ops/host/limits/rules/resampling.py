"""Upsampling and sampling on a grid. A scale that is not positive stands for none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor

from .. import Broken, Chip, rule
from ._common import BELOW_950, ON_910B

_ROOT = "hicann/ops-cv: image"
_BILINEAR_AA = "aclnnUpsampleBilinear2dAA"
_BICUBIC_AA_BACKWARD = "aclnnUpsampleBicubic2dAAGrad"
_EXACT = "aclnnUpsampleNearestExact"

_MAX_FACTOR = 50
_MAX_LINEAR_FACTOR = 500
# From this length on, the gradient of linear upsampling has a kernel without that limit.
_LONG = 1_000_000
_SCALE_TOLERANCE = 1e-5
_BICUBIC = 2
_TWO_STEPS = "Resize in two steps"


def _api(*folders: str) -> str:
    return "; ".join(f"{_ROOT}/{folder}/op_host/op_api/aclnn_*.cpp" for folder in folders)


def _axes(call: Mapping[str, Any]) -> Iterator[tuple[int, int, float]]:
    """The size before, the size after and the scale, for each dimension that is resized."""
    before = call["input_size"] if "input_size" in call else call["self"].shape
    scales = [call[name] for name in ("scale", "d", "h", "w") if name in call]
    return zip(before[2:], call["size"], scales, strict=True)


def _enlarges_more_than(limit: int, call: Mapping[str, Any]) -> Broken | None:
    for before, after, scale in _axes(call):
        if (scale if scale > 0 else after / before) > limit:
            return Broken(
                f"a size grows from {before} to {after}; for the gradient, the limit is "
                f"{limit} times",
                _TWO_STEPS,
            )
    return None


# The antialiased modes have this limit too, but beyond it torch_npu computes on the CPU.
@rule(
    *(f"{_EXACT}{rank}dBackward" for rank in (1, 2, 3)),
    source=_api("upsample_nearest_exact2d_grad", "upsample_nearest_exact3d_grad"),
)
def enlarging_gradient(**call: Any) -> Broken | None:
    return _enlarges_more_than(_MAX_FACTOR, call) if call["grad"].numel() else None


@rule("aclnnUpsampleLinear1dBackward", chips=ON_910B, source=_api("upsample_bilinear2d_grad"))
def linear_gradient(**call: Any) -> Broken | None:
    if call["grad"].numel() and call["size"][0] < _LONG:
        return _enlarges_more_than(_MAX_LINEAR_FACTOR, call)
    return None


@rule(
    "aclnnUpsampleLinear1d",
    "aclnnUpsampleBicubic2d",
    chips=BELOW_950,
    source=_api("upsample_linear1d", "upsample_bicubic2d"),
)
def scale_gives_the_size(**call: Any) -> Broken | None:
    for before, after, scale in _axes(call):
        least, most = (
            int(before * (scale + each)) for each in (-_SCALE_TOLERANCE, _SCALE_TOLERANCE)
        )
        if scale > 0 and not least <= after <= most:
            return Broken(
                f"the output size is {after}; a size of {before} and a scale of {scale} must "
                f"give it, and give {int(before * scale)}",
                "Pass only one of size and scale",
            )
    return None


@rule(_BILINEAR_AA, f"{_EXACT}1d", source=_api("upsample_bilinear2d_aa", "upsample_nearest"))
@rule(_BICUBIC_AA_BACKWARD, source=_api("upsample_bicubic2d_aa_grad"))
def batch_has_elements(self: Tensor | None = None, grad: Tensor | None = None) -> Broken | None:
    if any(tensor is not None and not len(tensor) for tensor in (self, grad)):
        return Broken("the batch is empty; it must be at least 1", "Skip an empty batch")
    return None


@rule("aclnnGridSampler2D", source=f"{_ROOT}/grid_sample/op_api/aclnn_grid_sampler2d.cpp")
def bicubic_sampling(input: Tensor, grid: Tensor, mode: int, chip: Chip) -> Broken | None:
    if mode != _BICUBIC or not (input.numel() and grid.numel()):
        return None
    if chip is Chip.ASCEND310P:
        return Broken("the mode is bicubic; it must be bilinear or nearest")
    if input.dtype == torch.float64:
        return Broken(
            "the input is torch.float64, which mode bicubic does not take",
            "Convert it with .to(torch.float32)",
        )
    return None
