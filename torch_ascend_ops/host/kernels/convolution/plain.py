"""Convolutions. `cube_math` lets the chip lower its precision, which the host never does."""

from typing import Any

import torch
from torch import Tensor

from ...._cann.operators.convolution.plain import Convolution, ConvolutionGradient, Geometry
from ...math.precision import Gradients
from .. import Int8, Out, aten, kernel, store, wide


def _geometry(call: Geometry) -> tuple[list[int] | None, tuple[Any, ...]]:
    """The margins to add first, in the order of `constant_pad_nd`, and ATen's arguments.

    In 1-D and 2-D, CANN also takes a padding for each side: top, bottom, left, right.
    """
    rank, padding, margins = call.x.dim() - 2, call.padding, None
    if rank in (1, 2) and len(padding) == 2 * rank:
        padding, margins = [0], padding[2:] + padding[:2]
    extra = call.output_padding if call.transposed else [0]
    if isinstance(call, ConvolutionGradient) and (rank, len(extra)) == (2, 4):
        # The forward call read only the first two.
        extra = extra[:2]
    return margins, (call.stride, padding, call.dilation, call.transposed, extra, call.groups)


def _cropped(tensor: Tensor, margins: list[int]) -> Tensor:
    return torch.constant_pad_nd(tensor, [-margin for margin in margins])


@kernel()
def convolve(call: Convolution) -> None:
    margins, geometry = _geometry(call)
    x = torch.constant_pad_nd(call.x, margins) if margins and not call.transposed else call.x
    result = torch.convolution(wide(x), wide(call.weight), wide(call.bias), *geometry)
    store(call.out, _cropped(result, margins) if margins and call.transposed else result)


@kernel()
def gradients(call: ConvolutionGradient) -> Gradients:
    (margins, geometry), grad, x = _geometry(call), call.grad, call.x
    if margins and call.transposed:
        grad = torch.constant_pad_nd(grad, margins)
    elif margins:
        x = torch.constant_pad_nd(x, margins)
    tensors = map(wide, (grad, x, call.weight))
    found = aten.convolution_backward(*tensors, call.bias_sizes, *geometry, call.mask)
    # ATen may return a gradient that the mask leaves out.
    dx, d_weight, d_bias = (g if asked else None for g, asked in zip(found, call.mask, strict=True))
    if margins and not call.transposed and dx is not None:
        dx = _cropped(dx, margins)
    return dx, d_weight, d_bias


@kernel()
def aclnnConvDepthwise2d(
    self: Tensor,
    weight: Tensor,
    kernel_size: list[int],
    bias: Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    out: Out,
    cube_math_type: Int8,
) -> None:
    geometry = stride, padding, dilation, self.shape[1]
    store(out, torch.conv2d(wide(self), wide(weight), wide(bias), *geometry))


@kernel()
def aclnnConvTbc(
    self: Tensor, weight: Tensor, bias: Tensor, pad: int, out: Out, cube_math_type: Int8
) -> None:
    store(out, torch.conv_tbc(wide(self), wide(weight), wide(bias), pad))


@kernel()
def aclnnConvTbcBackward(
    grad: Tensor, input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: Int8
) -> tuple[Tensor, Tensor, Tensor]:
    return aten.conv_tbc_backward(wide(grad), wide(input), wide(weight), wide(bias), pad)
