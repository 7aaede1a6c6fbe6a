"""aclop's convolutions. Strides and dilations have an entry for N and C, and pads one for each side."""

from typing import Any

import torch
from torch import Tensor

from .. import aclop, aten


def _geometry(
    strides: list[int],
    pads: list[int],
    dilations: list[int],
    data_format: str,
    groups: int = 1,
) -> tuple[Any, ...]:
    """In the order of ATen's convolution."""
    if data_format not in ("NCHW", "NCDHW") or pads[::2] != pads[1::2]:
        raise ValueError("the host runtime implements only even padding, with the channels first")
    return strides[2:], pads[::2], dilations[2:], False, [0], groups


def _with_bias(y: Tensor, bias: Tensor | None) -> Tensor:
    return y if bias is None else y + bias.view(-1, *[1] * (y.dim() - 2))


@aclop("Conv2D", "Conv3D")
def _convolve(x: Tensor, weight: Tensor, bias: Tensor | None = None, **window: Any) -> Tensor:
    return _with_bias(torch.convolution(x, weight, None, *_geometry(**window)), bias)


@aclop("Conv2DBackpropInput", "Conv3DBackpropInput")
def _input_grad(size: Tensor, weight: Tensor, grad: Tensor, **window: Any) -> Tensor:
    x = grad.new_empty(size.tolist())
    wanted = [True, False, False]
    return aten.convolution_backward(grad, x, weight, None, *_geometry(**window), wanted)[0]


@aclop("Conv2DBackpropFilter", "Conv3DBackpropFilter")
def _filter_grad(x: Tensor, size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    weight = grad.new_empty(size.tolist())
    wanted = [False, True, False]
    return aten.convolution_backward(grad, x, weight, None, *_geometry(**window), wanted)[1]


@aclop("Conv2DTranspose", "Conv3DTranspose")
def _convolve_transposed(
    size: Tensor,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    output_padding: list[int],
    **window: Any,
) -> Tensor:
    stride, padding, dilation, _, _, groups = _geometry(**window)
    geometry = stride, padding, dilation, True, output_padding[2:], groups
    return _with_bias(torch.convolution(x, weight, None, *geometry), bias)


# A depthwise filter is [1, channels, H, W].
@aclop("DepthwiseConv2D")
def _depthwise(x: Tensor, weight: Tensor, bias: Tensor | None = None, **window: Any) -> Tensor:
    return _convolve(x, weight.flatten(0, 1)[:, None], bias, groups=x.size(1), **window)


@aclop("DepthwiseConv2DBackpropInput")
def _depthwise_input_grad(size: Tensor, weight: Tensor, grad: Tensor, **window: Any) -> Tensor:
    return _input_grad(size, weight.flatten(0, 1)[:, None], grad, groups=int(size[1]), **window)


@aclop("DepthwiseConv2DBackpropFilter")
def _depthwise_filter_grad(x: Tensor, size: Tensor, grad: Tensor, **window: Any) -> Tensor:
    size = torch.tensor([grad.size(1), 1, *size[2:].tolist()])
    return _filter_grad(x, size, grad, groups=x.size(1), **window)


@aclop("BiasAddGrad", data_format="NCHW")
def _bias_grad(grad: Tensor) -> Tensor:
    return grad.sum([0, *range(2, grad.dim())])
