"""Upsampling and sampling on a grid."""

import torch
from torch import Tensor

from ...._cann.operators.resampling.interpolation import Upsample, UpsampleGradient
from .. import kernel, wide

aten = torch.ops.aten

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
def upsample(call: Upsample) -> Tensor:
    forward = getattr(aten, _OPERATORS[call.mode].format(call.rank))
    if call.mode.startswith("Nearest"):
        return forward(call.x, call.size, *call.scales)
    return forward(wide(call.x), call.size, call.align, *call.scales)


@kernel()
def upsample_gradient(call: UpsampleGradient) -> Tensor:
    backward = getattr(aten, _OPERATORS[call.mode].format(call.rank) + "_backward")
    align = [] if call.mode.startswith("Nearest") else [call.align]
    return backward(wide(call.grad), call.size, call.input_size, *align, *call.scales)


@kernel()
def aclnnAffineGrid(theta: Tensor, size: list[int], align: bool) -> Tensor:
    return torch.affine_grid_generator(wide(theta), size, align)


def _declare_grid_sampler(rank: int) -> None:
    @kernel(f"aclnnGridSampler{rank}D")
    def forward(input: Tensor, grid: Tensor, mode: int, padding: int, align: bool) -> Tensor:
        return getattr(aten, f"grid_sampler_{rank}d")(wide(input), wide(grid), mode, padding, align)

    @kernel(f"aclnnGridSampler{rank}DBackward")
    def backward(
        grad: Tensor,
        input: Tensor,
        grid: Tensor,
        mode: int,
        padding: int,
        align: bool,
        mask: list[bool],
    ) -> tuple[Tensor | None, Tensor | None]:
        function = getattr(aten, f"grid_sampler_{rank}d_backward")
        return function(wide(grad), wide(input), wide(grid), mode, padding, align, mask)


_declare_grid_sampler(2)
_declare_grid_sampler(3)
