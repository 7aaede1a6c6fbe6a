"""Upsampling and sampling on a grid. A scale that is not positive stands for none."""

import torch
from torch import Tensor

from .. import Float32, kernel, wide

aten = torch.ops.aten
Sizes = list[int]


def _scales(*scales: float) -> list[float | None]:
    return [scale if scale > 0 else None for scale in scales]


@kernel()
def aclnnUpsampleNearest1dV2(self: Tensor, size: Sizes, scale: Float32) -> Tensor:
    return aten.upsample_nearest1d(self, size, *_scales(scale))


@kernel()
def aclnnUpsampleNearest2dV2(self: Tensor, size: Sizes, h: Float32, w: Float32) -> Tensor:
    return aten.upsample_nearest2d(self, size, *_scales(h, w))


@kernel()
def aclnnUpsampleNearestExact1d(self: Tensor, size: Sizes, scale: float) -> Tensor:
    return aten._upsample_nearest_exact1d(self, size, *_scales(scale))


@kernel()
def aclnnUpsampleNearestExact2d(self: Tensor, size: Sizes, h: float, w: float) -> Tensor:
    return aten._upsample_nearest_exact2d(self, size, *_scales(h, w))


def _declare_nearest(name: str, operator: str) -> None:
    @kernel(f"{name}3d")
    def forward_3d(self: Tensor, size: Sizes, d: float, h: float, w: float) -> Tensor:
        return getattr(aten, f"{operator}3d")(self, size, *_scales(d, h, w))

    def backward(grad: Tensor, size: Sizes, input_size: Sizes, *scales: float) -> Tensor:
        function = getattr(aten, f"{operator}{len(scales)}d_backward")
        return function(wide(grad), size, input_size, *_scales(*scales))

    @kernel(f"{name}1dBackward")
    def backward_1d(grad: Tensor, size: Sizes, input_size: Sizes, scale: float) -> Tensor:
        return backward(grad, size, input_size, scale)

    @kernel(f"{name}2dBackward")
    def backward_2d(grad: Tensor, size: Sizes, input_size: Sizes, h: float, w: float) -> Tensor:
        return backward(grad, size, input_size, h, w)

    @kernel(f"{name}3dBackward")
    def backward_3d(
        grad: Tensor, size: Sizes, input_size: Sizes, d: float, h: float, w: float
    ) -> Tensor:
        return backward(grad, size, input_size, d, h, w)


_declare_nearest("aclnnUpsampleNearest", "upsample_nearest")
_declare_nearest("aclnnUpsampleNearestExact", "_upsample_nearest_exact")


@kernel()
def aclnnUpsampleLinear1d(self: Tensor, size: Sizes, align: bool, scale: float) -> Tensor:
    return aten.upsample_linear1d(wide(self), size, align, *_scales(scale))


@kernel()
def aclnnUpsampleLinear1dBackward(
    grad: Tensor, size: Sizes, input_size: Sizes, align: bool, scale: float
) -> Tensor:
    return aten.upsample_linear1d_backward(wide(grad), size, input_size, align, *_scales(scale))


def _declare_filter(name: str, backward_suffix: str, operator: str) -> None:
    @kernel(name)
    def forward(self: Tensor, size: Sizes, align: bool, h: float, w: float) -> Tensor:
        return getattr(aten, operator)(wide(self), size, align, *_scales(h, w))

    @kernel(name + backward_suffix)
    def backward(
        grad: Tensor, size: Sizes, input_size: Sizes, align: bool, h: float, w: float
    ) -> Tensor:
        function = getattr(aten, f"{operator}_backward")
        return function(wide(grad), size, input_size, align, *_scales(h, w))


_declare_filter("aclnnUpsampleBilinear2d", "BackwardV2", "upsample_bilinear2d")
_declare_filter("aclnnUpsampleBilinear2dAA", "Backward", "_upsample_bilinear2d_aa")
_declare_filter("aclnnUpsampleBicubic2d", "Backward", "upsample_bicubic2d")
_declare_filter("aclnnUpsampleBicubic2dAA", "Grad", "_upsample_bicubic2d_aa")


@kernel()
def aclnnUpsampleTrilinear3d(
    self: Tensor, size: Sizes, align: bool, d: float, h: float, w: float
) -> Tensor:
    return aten.upsample_trilinear3d(wide(self), size, align, *_scales(d, h, w))


@kernel()
def aclnnUpsampleTrilinear3dBackward(
    grad: Tensor, size: Sizes, input_size: Sizes, align: bool, d: float, h: float, w: float
) -> Tensor:
    scales = _scales(d, h, w)
    return aten.upsample_trilinear3d_backward(wide(grad), size, input_size, align, *scales)


@kernel()
def aclnnAffineGrid(theta: Tensor, size: Sizes, align: bool) -> Tensor:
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
