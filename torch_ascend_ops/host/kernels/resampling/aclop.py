"""aclop kernels for upsampling, and sampling on a grid."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients, linear_gradient
from .. import aclop, aten

_INTERPOLATIONS = {"bilinear": 0, "nearest": 1, "bicubic": 2}
_BORDERS = {"zeros": 0, "border": 1, "reflection": 2}


def _declare_resize(name: str, mode: str, **fixed: Any) -> None:
    """The further inputs and attributes repeat the sizes, which the tensors give."""

    def resize(x: Tensor, size: torch.Size, **options: Any) -> Tensor:
        corners = options.get("align_corners")
        if options.get("half_pixel_centers", not corners) == bool(corners):
            raise ValueError("half_pixel_centers must be the opposite of align_corners")
        return F.interpolate(x, size[2 - x.dim() :], mode=mode, align_corners=corners)

    def with_rank_of(shape: torch.Size, x: Tensor) -> torch.Size:
        return torch.Size([*shape[:2], *[1] * (x.dim() - len(shape)), *shape[2:]])

    @aclop(name, **fixed)
    def forward(x: Tensor, *sizes: Tensor, shape: torch.Size, **options: Any) -> Tensor:
        return resize(x, with_rank_of(shape, x), **options)

    @aclop(f"{name}Grad", **fixed)
    def backward(grad: Tensor, *sizes: Tensor, shape: torch.Size, **options: Any) -> Tensor:
        size = list(with_rank_of(shape, grad))
        return linear_gradient(lambda x: resize(x, grad.shape, **options), grad, size)


_declare_resize("ResizeBilinearV2", "bilinear")
_declare_resize("ResizeNearestNeighborV2", "nearest", align_corners=False, half_pixel_centers=False)
_declare_resize("Resize", "nearest", nearest_mode="floor")
_declare_resize("UpsampleNearest3d", "nearest")
_declare_resize("UpsampleTrilinear3d", "trilinear")

_CUBIC: dict[str, Any] = {
    "roi": [],
    "cubic_coeff_a": -0.75,
    "exclude_outside": 0,
    "extrapolation_value": 0,
    "nearest_mode": "round_prefer_floor",
}


@aclop("ResizeD", **_CUBIC)
def _resize_by_scales(
    x: Tensor, sizes: list[int], scales: list[float], coordinate_transformation_mode: str, mode: str
) -> Tensor:
    options = sizes, coordinate_transformation_mode == "align_corners", *(s or None for s in scales)
    if mode == "linear":
        return aten.upsample_linear1d(x.flatten(2), *options)
    return aten.upsample_bicubic2d(x, *options)


@aclop("ResizeGradD", **_CUBIC)
def _resize_by_scales_grad(
    grad: Tensor, original_size: list[int], data_format: str = "NCHW", **options: Any
) -> Tensor:
    # Rolling HWNC by two gives NCHW, and the other way round.
    order = (2, 3, 0, 1) if data_format == "HWNC" else None
    grad = grad.permute(order) if order else grad
    sizes = list(grad.shape[2 - len(original_size) :])
    result = linear_gradient(lambda x: _resize_by_scales(x, sizes, **options), grad, original_size)
    return result.permute(order) if order else result


@aclop("GridSampler2D", "GridSampler3D")
def _sample_grid(
    x: Tensor, grid: Tensor, interpolation_mode: str, padding_mode: str, align_corners: bool
) -> Tensor:
    modes = _INTERPOLATIONS[interpolation_mode], _BORDERS[padding_mode]
    return torch.grid_sampler(x, grid, *modes, align_corners)


@aclop("GridSampler2DGrad", "GridSampler3DGrad", outputs=2)
def _sample_grid_grad(grad: Tensor, x: Tensor, grid: Tensor, **modes: Any) -> tuple[Tensor, ...]:
    return gradients(lambda *inputs: _sample_grid(*inputs, **modes), grad, x, grid)


@aclop("AffineGrid")
def _affine_grid(theta: Tensor, size: Tensor, align_corners: bool) -> Tensor:
    return torch.affine_grid_generator(theta, size.tolist(), align_corners)


@aclop("CropAndResizeV2")
def _crop_and_resize(
    x: Tensor,
    boxes: Tensor,
    images: Tensor,
    size: Tensor,
    extrapolation_value: float,
    method: str,
    dtype: torch.dtype,
) -> Tensor:
    """A box is top, left, bottom and right, as fractions of the image."""

    def positions(axis: int) -> Tensor:
        count = int(size[axis])
        steps = torch.linspace(0, 1, count) if count > 1 else torch.tensor([0.5])
        return boxes[:, axis, None].lerp(boxes[:, axis + 2, None], steps) * 2 - 1

    grid = torch.stack(torch.broadcast_tensors(positions(1)[:, None], positions(0)[..., None]), -1)
    crops = _sample_grid(x[images.long()].float(), grid, method, "border", True)
    return crops.masked_fill((grid.abs() > 1).any(-1)[:, None], extrapolation_value)
