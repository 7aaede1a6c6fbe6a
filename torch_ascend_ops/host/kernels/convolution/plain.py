"""Convolutions. `cube_math_type` lets the chip lower its precision, which the host never does."""

import torch
from torch import Tensor

from ...math.precision import Gradients, asked_for
from .. import Int8, Int32, Out, kernel, store, wide

aten = torch.ops.aten


def _margins(padding: list[int], input: Tensor) -> list[int] | None:
    """In 1-D and 2-D, CANN also takes a padding for each side: top, bottom, left, right.

    Returns those in the order of `constant_pad_nd`, or None for torch's one for each dimension.
    """
    if input.dim() not in (3, 4) or len(padding) != 2 * (input.dim() - 2):
        return None
    return padding[2:] + padding[:2]


def _cropped(tensor: Tensor, margins: list[int]) -> Tensor:
    return torch.constant_pad_nd(tensor, [-margin for margin in margins])


@kernel()
def aclnnConvolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int],
    groups: int,
    out: Out,
    cube_math_type: Int8,
) -> None:
    margins = _margins(padding, input)
    if margins and not transposed:
        input = torch.constant_pad_nd(input, margins)
    padding, output_padding = [0] if margins else padding, output_padding if transposed else [0]
    geometry = stride, padding, dilation, transposed, output_padding, groups
    result = torch.convolution(wide(input), wide(weight), wide(bias), *geometry)
    store(out, _cropped(result, margins) if margins and transposed else result)


@kernel()
def aclnnConvolutionBackward(
    grad: Tensor,
    input: Tensor,
    weight: Tensor,
    bias_sizes: list[int] | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int],
    groups: Int32,
    mask: list[bool],
    cube_math_type: Int8,
) -> Gradients:
    margins = _margins(padding, input)
    if margins and transposed:
        grad = torch.constant_pad_nd(grad, margins)
    elif margins:
        input = torch.constant_pad_nd(input, margins)
    padding, output_padding = [0] if margins else padding, output_padding if transposed else [0]
    if input.dim() == len(output_padding) == 4:
        # The forward call read only the first two.
        output_padding = output_padding[:2]
    geometry = stride, padding, dilation, transposed, output_padding, groups
    gradients = aten.convolution_backward(
        wide(grad), wide(input), wide(weight), bias_sizes, *geometry, mask
    )
    grad_input, grad_weight, grad_bias = asked_for(gradients, mask)
    if margins and not transposed and grad_input is not None:
        grad_input = _cropped(grad_input, margins)
    return grad_input, grad_weight, grad_bias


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
