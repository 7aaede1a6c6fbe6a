"""Max, average and adaptive pooling, and unpooling."""

import torch
from torch import Tensor

from ..._chip import is_950
from ...math.precision import dense
from .. import Int8, Out, kernel, store, wide

aten = torch.ops.aten


def _check_dilation(dilation: list[int]) -> None:
    if not is_950() and any(step != 1 for step in dilation):
        raise ValueError(f"dilation is {dilation}; below Ascend950, CANN takes only 1")


def _indices_in(mask: Tensor, pooled: Tensor) -> Tensor:
    """The int8 mask is opaque to callers. As on the 910B, it starts with int32 indices."""
    return mask.view(-1)[: 4 * pooled.numel()].view(torch.int32).view(pooled.shape)


@kernel()
def aclnnMaxPool2dWithMask(
    self: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    ceil_mode: bool,
    out: Out,
    mask: Out,
) -> None:
    _check_dilation(dilation)
    pooled, indices = aten.max_pool2d_with_indices(self, size, stride, padding, dilation, ceil_mode)
    store(out, pooled)
    # The mask of a one-element window has no room for indices, and needs none.
    if max(size) > 1:
        _indices_in(mask, out).copy_(indices)


@kernel()
def aclnnMaxPool2dWithMaskBackward(
    grad: Tensor,
    self: Tensor,
    mask: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    ceil_mode: bool,
    out: Out,
) -> None:
    window = size, stride, padding, dilation, ceil_mode
    pool = aten.max_pool2d_with_indices
    indices = _indices_in(mask, grad) if max(size) > 1 else pool(self, *window)[1]
    aclnnMaxPool2dWithIndicesBackward(grad, self, indices, *window, out)


def _declare_max_pool(name: str, rank: int) -> None:
    pool = getattr(aten, f"max_pool{rank}d_with_indices")

    @kernel(name)
    def forward(
        self: Tensor,
        size: list[int],
        stride: list[int],
        padding: list[int],
        dilation: list[int],
        ceil_mode: bool,
    ) -> tuple[Tensor, Tensor]:
        _check_dilation(dilation)
        return pool(self, size, stride, padding, dilation, ceil_mode)


_declare_max_pool("aclnnMaxPool2dWithIndices", 2)
_declare_max_pool("aclnnMaxPool3dWithArgmax", 3)


@kernel()
def aclnnMaxPool2dWithIndicesBackward(
    grad: Tensor,
    self: Tensor,
    indices: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    ceil_mode: bool,
    out: Out,
) -> None:
    window = size, stride, padding, dilation, ceil_mode
    with dense(out, self.dtype) as result:
        aten.max_pool2d_with_indices_backward(
            grad, self.contiguous(), *window, indices.long(), grad_input=result
        )


@kernel()
def aclnnMaxPool3dWithArgmaxBackward(
    grad: Tensor,
    self: Tensor,
    indices: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    ceil_mode: bool,
) -> Tensor:
    window = size, stride, padding, dilation, ceil_mode
    return aten.max_pool3d_with_indices_backward(grad, self, *window, indices.long())


# In the average pools, a divisor of 0 stands for the window's size.
@kernel()
def aclnnAvgPool2d(
    self: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    ceil_mode: bool,
    count_padding: bool,
    divisor: int,
    cube_math_type: Int8,
) -> Tensor:
    return aten.avg_pool2d(self, size, stride, padding, ceil_mode, count_padding, divisor or None)


@kernel()
def aclnnAvgPool2dBackward(
    grad: Tensor,
    self: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    ceil_mode: bool,
    count_padding: bool,
    divisor: int,
    cube_math_type: Int8,
) -> Tensor:
    window = size, stride, padding, ceil_mode, count_padding, divisor or None
    return aten.avg_pool2d_backward(wide(grad), wide(self), *window)


@kernel()
def aclnnAvgPool3d(
    self: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    ceil_mode: bool,
    count_padding: bool,
    divisor: int,
) -> Tensor:
    window = size, stride, padding, ceil_mode, count_padding, divisor or None
    return aten.avg_pool3d(wide(self), *window)


@kernel()
def aclnnAvgPool3dBackward(
    grad: Tensor,
    self: Tensor,
    size: list[int],
    stride: list[int],
    padding: list[int],
    ceil_mode: bool,
    count_padding: bool,
    divisor: int,
) -> Tensor:
    window = size, stride, padding, ceil_mode, count_padding, divisor or None
    return aten.avg_pool3d_backward(wide(grad), wide(self), *window)


def _declare_adaptive_pools(rank: int) -> None:
    @kernel(f"aclnnAdaptiveAvgPool{rank}d")
    def average(self: Tensor, size: list[int]) -> Tensor:
        return getattr(aten, f"_adaptive_avg_pool{rank}d")(wide(self), size)

    @kernel(f"aclnnAdaptiveAvgPool{rank}dBackward")
    def average_backward(grad: Tensor, self: Tensor) -> Tensor:
        return getattr(aten, f"_adaptive_avg_pool{rank}d_backward")(wide(grad), wide(self))

    @kernel(f"aclnnAdaptiveMaxPool{rank}d")
    def maximum(self: Tensor, size: list[int]) -> tuple[Tensor, Tensor]:
        return getattr(aten, f"adaptive_max_pool{rank}d")(self, size)

    @kernel(f"aclnnAdaptiveMaxPool{rank}dBackward")
    def maximum_backward(grad: Tensor, self: Tensor, indices: Tensor) -> Tensor:
        return getattr(aten, f"adaptive_max_pool{rank}d_backward")(grad, self, indices.long())


_declare_adaptive_pools(2)
_declare_adaptive_pools(3)


def _unpool(self: Tensor, indices: Tensor, size: list[int]) -> Tensor:
    """A scatter, since ATen's own unpooling takes no integers."""
    planes = self.shape[: -len(size)]
    if indices.shape != self.shape:
        raise ValueError(f"indices has shape {list(indices.shape)}, not {list(self.shape)}")
    result = self.new_zeros(*planes, *size)
    flat = len(planes)
    result.flatten(flat).scatter_(-1, indices.flatten(flat).long(), self.flatten(flat))
    return result


@kernel()
def aclnnMaxUnpool2d(self: Tensor, indices: Tensor, size: list[int]) -> Tensor:
    return _unpool(self, indices, size)


@kernel()
def aclnnMaxUnpool3d(
    self: Tensor, indices: Tensor, size: list[int], stride: list[int], padding: list[int]
) -> Tensor:
    return _unpool(self, indices, size)
