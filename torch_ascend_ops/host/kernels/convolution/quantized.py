"""Convolution of quantised numbers."""

from torch import Tensor
from torch.nn.functional import conv2d, conv3d, pad

from ...math.quantization import along, decode, decode_scale, encode, store_codes
from .. import Int32, Out, aclop, kernel, store


@kernel()
def aclnnQuantConvolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    scale: Tensor,
    offset: Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int] | None,
    groups: int,
    padding_value: Int32,
    round_mode: str | None,
    out: Out,
) -> None:
    sides = padding if len(padding) == 2 * len(stride) else [n for n in padding for _ in range(2)]
    last_first = [n for dim in reversed(range(len(stride))) for n in sides[2 * dim : 2 * dim + 2]]
    padded = pad(decode(x).double(), last_first, value=padding_value)
    convolve = conv2d if x.dim() == 4 else conv3d
    sums = convolve(padded, decode(weight).double(), None, stride, 0, dilation, groups)
    factor = along(decode_scale(scale).flatten(), sums, 1)
    shift = 0 if bias is None else along(bias, sums, 1)
    # The cube unit applies a 64-bit scale itself, after the bias.
    values = sums * factor + shift if scale.is_floating_point() else (sums + shift) * factor
    if out.itemsize == 1:
        store_codes(out, encode(values.float(), out.dtype, round_mode))
    else:
        store(out, values.float())


@aclop("QuantConv2D", writes=True, data_format="NCHW")
def quant_conv2d(
    x: Tensor,
    weight: Tensor,
    scale: Tensor,
    *bias_and_out: Tensor,
    dtype: int,
    strides: list[int],
    pads: list[int],
    dilations: list[int],
    groups: int,
    data_format: str,
    offset_x: int,
    round_mode: str,
) -> None:
    """What torch_npu launches below Ascend950."""
    bias, out = bias_and_out[0] if len(bias_and_out) > 1 else None, bias_and_out[-1]
    geometry = strides[2:], pads, dilations[2:], False, None, groups
    aclnnQuantConvolution(x, weight, bias, scale, None, *geometry, offset_x, round_mode, out)
