"""Convolutions. `cube_math_type` lets the chip lower its precision, which the host never does."""

import torch
from torch import Tensor

from .._dtype_sets import FLOATS
from .._kernel import kernel, store
from .._types import Int8, Int32, Out
from ._layers import Gradients, asked_for, wide

aten = torch.ops.aten


@kernel(dtypes=FLOATS, max_rank=5)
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
    geometry = stride, padding, dilation, transposed, output_padding, groups
    store(out, torch.convolution(wide(input), wide(weight), wide(bias), *geometry))


@kernel(dtypes=FLOATS, max_rank=5)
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
    geometry = stride, padding, dilation, transposed, output_padding, groups
    gradients = aten.convolution_backward(
        wide(grad), wide(input), wide(weight), bias_sizes, *geometry, mask
    )
    return asked_for(gradients, mask)


@kernel(dtypes=FLOATS, max_rank=4)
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


@kernel(dtypes=FLOATS, max_rank=3)
def aclnnConvTbc(
    self: Tensor, weight: Tensor, bias: Tensor, pad: int, out: Out, cube_math_type: Int8
) -> None:
    store(out, torch.conv_tbc(wide(self), wide(weight), wide(bias), pad))


@kernel(dtypes=FLOATS, max_rank=3)
def aclnnConvTbcBackward(
    grad: Tensor, input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: Int8
) -> tuple[Tensor, Tensor, Tensor]:
    return aten.conv_tbc_backward(wide(grad), wide(input), wide(weight), wide(bias), pad)
