"""aclop kernels for pooling."""

import math
from operator import itemgetter
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients, linear_gradient
from .. import aclop, aten, put, wide

Sizes = list[int]


def _max_pool(
    x: Tensor, ksize: Sizes, strides: Sizes, pads: Sizes, dilation: Sizes, ceil_mode: bool
) -> tuple[Tensor, Tensor]:
    """Here the lists are in the order NHWC."""
    window = (each[1:3] for each in (ksize, strides, pads, dilation))
    return aten.max_pool2d_with_indices(wide(x), *window, ceil_mode)


@aclop("MaxPoolWithArgmaxV1", writes=True)
def _max_pool_with_mask(x: Tensor, out: Tensor, mask: Tensor, **window: Any) -> None:
    """The mask is [N, C / 16, place in the window, output], with a bit for each of 16 channels."""
    x = x if x.dim() == 4 else x[None]
    pooled, index = _max_pool(x, **window)
    put(out, pooled)
    ksize, strides, pads, dilation = itemgetter("ksize", "strides", "pads", "dilation")(window)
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
def _max_pool_grad(x: Tensor, grad: Tensor, mask: Tensor, dilations: Sizes, **rest: Any) -> Tensor:
    """The mask may be aclnn's, which has another layout, so the maxima are found again."""
    return gradients(lambda x: _max_pool(x, dilation=dilations, **rest)[0], grad, x)[0]


@aclop("MaxPool3D", padding="CALCULATED", data_format="NCDHW")
def _max_pool_3d(
    x: Tensor,
    ksize: Sizes,
    strides: Sizes,
    pads: Sizes,
    dilation: tuple[int, ...] = (1,) * 5,
    ceil_mode: bool = False,
    *,
    shape: torch.Size,
) -> Tensor:
    padded = F.pad(x, pads[4:] + pads[2:4] + pads[:2], value=-math.inf)
    pooled = torch.max_pool3d(padded, ksize[2:], strides[2:], 0, dilation[2:], bool(ceil_mode))
    # torch_npu's padding may make room for a window that torch does not count.
    return pooled[..., : shape[-3], : shape[-2], : shape[-1]]


@aclop("MaxPool3DGrad", padding="CALCULATED", data_format="NCDHW")
def _max_pool_3d_grad(x: Tensor, y: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return gradients(lambda x: _max_pool_3d(x, **window, shape=grad.shape), grad, x)[0]


_PLAIN_2D: Any = {"padding_mode": "CALCULATED", "data_format": "NCHW", "global_pooling": False}


@aclop("AvgPoolV2", **_PLAIN_2D)
def _average_pool(
    x: Tensor,
    ksize: Sizes,
    strides: Sizes,
    pads: Sizes,
    ceil_mode: bool,
    exclusive: bool,
    divisor_override: int = 0,
) -> Tensor:
    window = ksize[2:], strides[2:], pads[::2], ceil_mode
    return aten.avg_pool2d(x, *window, not exclusive, divisor_override or None)


@aclop("AvgPool3D", data_format="NCDHW")
def _average_pool_3d(
    x: Tensor, ksize: Sizes, strides: Sizes, pads: Sizes, **options: Any
) -> Tensor:
    return aten.avg_pool3d(x, ksize[-3:], strides[-3:], pads[::2], **options)


@aclop("AvgPoolV2Grad", **_PLAIN_2D)
def _average_pool_grad(size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return linear_gradient(lambda x: _average_pool(x, **window), grad, size.tolist())


@aclop("AvgPool3DGrad", data_format="NCDHW")
def _average_pool_3d_grad(size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return linear_gradient(lambda x: _average_pool_3d(x, **window), grad, size.tolist())


aclop("AdaptiveAvgPool2d")(aten._adaptive_avg_pool2d)


@aclop("AdaptiveAvgPool2dGrad")
def _adaptive_pool_grad(grad: Tensor, orig_input_shape: Sizes) -> Tensor:
    return aten._adaptive_avg_pool2d_backward(grad, grad.new_empty(orig_input_shape))
