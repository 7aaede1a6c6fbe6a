"""aclop kernels for pooling, padding and resampling."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients
from .. import aclop, put, wide

aten = torch.ops.aten

_INTERPOLATIONS = {"bilinear": 0, "nearest": 1, "bicubic": 2}
_BORDERS = {"zeros": 0, "border": 1, "reflection": 2}
_PAD_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate"}


def _max_pool(x: Tensor, ceil_mode: bool, *window: list[int]) -> tuple[Tensor, Tensor]:
    """Here the size, strides, pads and dilations are in the order NHWC."""
    return aten.max_pool2d_with_indices(wide(x), *(each[1:3] for each in window), ceil_mode)


@aclop("MaxPoolWithArgmaxV1", writes=True)
def _max_pool_with_mask(
    x: Tensor,
    out: Tensor,
    mask: Tensor,
    ksize: list[int],
    strides: list[int],
    pads: list[int],
    dilation: list[int],
    ceil_mode: bool,
) -> None:
    """The mask is [N, C / 16, place in the window, output], with a bit for each of 16 channels."""
    x = x if x.dim() == 4 else x[None]
    pooled, index = _max_pool(x, ceil_mode, ksize, strides, pads, dilation)
    put(out, pooled)
    rows, columns = (torch.arange(size) for size in pooled.shape[2:])
    down = (index // x.size(3) - rows[:, None] * strides[1] + pads[1]) // dilation[1]
    across = (index % x.size(3) - columns * strides[2] + pads[2]) // dilation[2]
    places = (down * ksize[2] + across).flatten(2)
    bits = torch.zeros(mask.flatten(3).shape, dtype=torch.int32)
    for bit in range(min(16, x.size(1))):
        channels = places[:, bit::16, None]
        ones = torch.full_like(channels, 1 << bit, dtype=torch.int32)
        bits[:, : channels.size(1)].scatter_add_(2, channels, ones)
    put(mask, bits)


@aclop("MaxPoolGradWithArgmaxV1")
def _max_pool_grad(
    x: Tensor,
    grad: Tensor,
    mask: Tensor,
    ksize: list[int],
    strides: list[int],
    pads: list[int],
    dilations: list[int],
    ceil_mode: bool,
) -> Tensor:
    """The mask may be aclnn's, which has another layout, so the maxima are found again."""
    window = ksize, strides, pads, dilations
    return gradients(lambda x: _max_pool(x, ceil_mode, *window)[0], grad, x)[0]


@aclop("MaxPool3D", padding="CALCULATED", data_format="NCDHW")
def _max_pool_3d(
    x: Tensor,
    ksize: list[int],
    strides: list[int],
    pads: list[int],
    dilation: tuple[int, ...] = (1,) * 5,
    ceil_mode: bool = False,
    *,
    shape: torch.Size,
) -> Tensor:
    padded = F.pad(x, _innermost_first(pads), value=-math.inf)
    pooled = torch.max_pool3d(padded, ksize[2:], strides[2:], 0, dilation[2:], bool(ceil_mode))
    # torch_npu's padding may make room for a window that torch does not count.
    return pooled[..., : shape[-3], : shape[-2], : shape[-1]]


@aclop("MaxPool3DGrad", padding="CALCULATED", data_format="NCDHW")
def _max_pool_3d_grad(x: Tensor, y: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return gradients(lambda x: _max_pool_3d(x, **window, shape=grad.shape), grad, x)[0]


_PLAIN_2D: dict[str, Any] = {
    "padding_mode": "CALCULATED",
    "data_format": "NCHW",
    "global_pooling": False,
}


@aclop("AvgPoolV2", **_PLAIN_2D)
def _average_pool(
    x: Tensor,
    ksize: list[int],
    strides: list[int],
    pads: list[int],
    ceil_mode: bool,
    exclusive: bool,
    divisor_override: int = 0,
) -> Tensor:
    window = ksize[2:], strides[2:], pads[::2], ceil_mode
    return aten.avg_pool2d(x, *window, not exclusive, divisor_override or None)


@aclop("AvgPool3D", data_format="NCDHW")
def _average_pool_3d(
    x: Tensor, ksize: list[int], strides: list[int], pads: list[int], **options: Any
) -> Tensor:
    return aten.avg_pool3d(x, ksize[-3:], strides[-3:], pads[::2], **options)


def _linear_grad(function: Any, size: list[int], grad: Tensor, **options: Any) -> Tensor:
    """The gradient of a linear function does not depend on its input's values."""
    return gradients(lambda x: function(x, **options), grad, grad.new_zeros(size))[0]


@aclop("AvgPoolV2Grad", **_PLAIN_2D)
def _average_pool_grad(size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return _linear_grad(_average_pool, size.tolist(), grad, **window)


@aclop("AvgPool3DGrad", data_format="NCDHW")
def _average_pool_3d_grad(size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return _linear_grad(_average_pool_3d, size.tolist(), grad, **window)


aclop("AdaptiveAvgPool2d")(aten._adaptive_avg_pool2d)


@aclop("AdaptiveAvgPool2dGrad")
def _adaptive_pool_grad(grad: Tensor, orig_input_shape: list[int]) -> Tensor:
    return aten._adaptive_avg_pool2d_backward(grad, grad.new_empty(orig_input_shape))


def _innermost_first(pads: list[int]) -> list[int]:
    return [pad for start in range(len(pads) - 2, -1, -2) for pad in pads[start : start + 2]]


@aclop("Pad", "PadV3", "MirrorPad", paddings_contiguous=True)
def _pad(x: Tensor, pads: Tensor, value: Tensor | None = None, mode: str = "constant") -> Tensor:
    margins, mode = _innermost_first(pads.view(-1).tolist()), _PAD_MODES[mode.lower()]
    if mode == "constant":
        return torch.constant_pad_nd(x, margins, 0 if value is None else value.item())
    # torch takes no margins for the batch and the channels.
    return F.pad(x, margins[: 2 * max(x.dim() - 2, 1)], mode)


@aclop("PadV3Grad", paddings_contiguous=True)
def _pad_grad(grad: Tensor, pads: Tensor, mode: str) -> Tensor:
    size = torch.tensor(grad.shape) - pads.view(-1, 2).sum(1)
    return _linear_grad(_pad, size.tolist(), grad, pads=pads, mode=mode)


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
        return _linear_grad(lambda x: resize(x, grad.shape, **options), size, grad)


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
    result = _linear_grad(_resize_by_scales, original_size, grad, sizes=sizes, **options)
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
