"""Upsampling and sampling on a grid."""

import torch
from torch import Tensor

from ...._cann.operators.resampling import interpolation as calls
from .. import aten, kernel, wide

# ATen's operator for each mode, less the rank.
_OPERATORS = {
    "Nearest": "upsample_nearest{}d",
    "NearestExact": "_upsample_nearest_exact{}d",
    "Linear": "upsample_linear{}d",
    "Bilinear": "upsample_bilinear{}d",
    "BilinearAA": "_upsample_bilinear{}d_aa",
    "Bicubic": "upsample_bicubic{}d",
    "BicubicAA": "_upsample_bicubic{}d_aa",
    "Trilinear": "upsample_trilinear{}d",
}


@kernel()
def upsample(call: calls.Upsample) -> Tensor:
    forward = getattr(aten, _OPERATORS[call.mode].format(call.rank))
    if call.mode.startswith("Nearest"):
        return forward(call.x, call.size, *call.scales)
    return forward(wide(call.x), call.size, call.align, *call.scales)


@kernel()
def upsample_gradient(call: calls.UpsampleGradient) -> Tensor:
    backward = getattr(aten, _OPERATORS[call.mode].format(call.rank) + "_backward")
    align = [] if call.mode.startswith("Nearest") else [call.align]
    return backward(wide(call.x), call.size, call.input_size, *align, *call.scales)


@kernel()
def aclnnAffineGrid(theta: Tensor, size: list[int], align: bool) -> Tensor:
    return torch.affine_grid_generator(wide(theta), size, align)


@kernel(each={"aclnnGridSampler2D": "grid_sampler_2d", "aclnnGridSampler3D": "grid_sampler_3d"})
def sample_grid(
    name: str, input: Tensor, grid: Tensor, mode: int, padding: int, align: bool
) -> Tensor:
    return getattr(aten, name)(wide(input), wide(grid), mode, padding, align)


@kernel()
def sample_grid_gradient(call: calls.GridSamplerGradient) -> tuple[Tensor | None, Tensor | None]:
    backward = getattr(aten, f"grid_sampler_{3 if '3D' in call.operator else 2}d_backward")
    tensors = map(wide, (call.grad, call.x, call.grid))
    return backward(*tensors, call.mode, call.padding, call.align, call.mask)
