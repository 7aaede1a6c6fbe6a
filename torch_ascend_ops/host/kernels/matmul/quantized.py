"""Products of quantised matrices. W8A8 means weights of 8 bits and activations of 8."""

import torch
from torch import Tensor
from torch.nn.functional import conv2d, conv3d, gelu, pad

from ...._cann.dtypes import check_dst_type
from ...._common.dtypes import E8M0, FLOAT4_E2M1, HIFLOAT8, INT4
from ...math.microscaling import mx_scales, spread
from ...math.narrow import split_bytes
from ...math.quantization import (
    along,
    decode,
    decode_offset,
    decode_scale,
    dequantized,
    divided,
    encode,
    store_codes,
    store_per_token,
    store_quantized,
    unpack,
)
from ...math.quantized_product import (
    block_sizes,
    exact_product,
    given,
    quantized_product,
    scales_for,
    unpacked_weight,
)
from .. import Int32, Out, aclop, kernel, store

_GELUS = {"gelu_erf": "none", "gelu_tanh": "tanh"}


def _check_reserved(**parameters: Tensor | None) -> None:
    for name, value in parameters.items():
        if given(value) is not None:
            raise ValueError(f"CANN takes no {name} in this call")


def _transposed_scale(scale: Tensor) -> Tensor:
    if scale.dtype == E8M0 and scale.dim() > 2:
        return scale.transpose(-3, -2)
    return scale.mT if scale.dim() > 1 and scale.is_floating_point() else scale


def _operands(x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    x1 = unpack(x1) if x1.dtype == torch.int32 else x1
    return x1, unpacked_weight(x2, x1.shape[-1])


def _store_product(out: Tensor, values: Tensor) -> None:
    if out.dtype in (torch.int8, HIFLOAT8):
        store_quantized(out, values)
    else:
        store(out, values)


@kernel()
@kernel("aclnnQuantMatmulWeightNz")
def aclnnQuantMatmulV5(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Tensor | None,
    x2_scale: Tensor,
    y_scale: Tensor | None,
    x1_offset: Tensor | None,
    x2_offset: Tensor | None,
    y_offset: Tensor | None,
    bias: Tensor | None,
    transposes_x1: bool,
    transposes_x2: bool,
    group_size: int,
    out: Out,
) -> None:
    x1_scale, y_scale, x2_offset, y_offset, bias = map(
        given, (x1_scale, y_scale, x2_offset, y_offset, bias)
    )
    _check_reserved(x1Offset=x1_offset)
    x1, x2 = _operands(x1.mT if transposes_x1 else x1, x2.mT if transposes_x2 else x2)
    if transposes_x1 and x1_scale is not None:
        x1_scale = _transposed_scale(x1_scale)
    if transposes_x2 and x2.dtype != INT4:
        x2_scale = _transposed_scale(x2_scale)
    if out.dtype == torch.int32:
        sums = exact_product(x1, x2)
        store(out, sums if bias is None else sums + bias)
        return
    if x1.dtype == torch.int8 and x2.dtype == INT4:
        _check_reserved(bias=bias, x2Offset=x2_offset, yScale=y_scale)
        if x1_scale is None or y_offset is None:
            raise ValueError("int8 times int4 needs x1Scale and yOffset")
        # The chip splits x1 into two signed int4, which lowers it by 8. yOffset makes up for that.
        values = quantized_product(x1.float() - 8, x2, None, x2_scale, None, group_size)
        store(out, (values + y_offset) * x1_scale.reshape(-1, 1))
        return
    _check_reserved(yOffset=y_offset)
    if x2_offset is not None and x2_offset.dim() == 2 and x2.dtype == INT4:
        blocks = block_sizes(group_size)[2], 1
        x2, x2_offset = decode(x2) - scales_for(x2, x2_offset, blocks, -2), None
    values = quantized_product(x1, x2, x1_scale, x2_scale, bias, group_size)
    if y_scale is not None:
        values *= decode_scale(y_scale)
    if out.dtype == torch.int8 and x2_offset is None and not x2_scale.is_floating_point():
        values += decode_offset(x2_scale)
    elif x2_offset is not None:
        # The cube unit adds a whole number.
        values += x2_offset.round().clamp(-256, 255) if out.dtype == torch.int8 else x2_offset
    _store_product(out, values)


@kernel()
@kernel("aclnnFusedQuantMatmulWeightNz")
def aclnnFusedQuantMatmul(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Tensor,
    x2_scale: Tensor,
    y_scale: Tensor | None,
    x1_offset: Tensor | None,
    x2_offset: Tensor | None,
    y_offset: Tensor | None,
    bias: Tensor | None,
    x3: Tensor | None,
    activation: str,
    group_size: int,
    out: Out,
) -> None:
    _check_reserved(yScale=y_scale, x1Offset=x1_offset, x2Offset=x2_offset, yOffset=y_offset, x3=x3)
    if activation not in _GELUS:
        raise ValueError(f"fusedOpType is {activation!r}; it must be one of {list(_GELUS)}")
    values = quantized_product(*_operands(x1, x2), x1_scale, x2_scale, bias, group_size)
    store(out, gelu(values, approximate=_GELUS[activation]))


@kernel()
def aclnnQuantBatchMatmulInplaceAdd(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Tensor | None,
    x2_scale: Tensor,
    self: Out,
    transposes_x1: bool,
    transposes_x2: bool,
    group_size: int,
) -> None:
    product = torch.empty_like(self)
    absent = None, None, None, None, None
    aclnnQuantMatmulV5(
        x1, x2, x1_scale, x2_scale, *absent, transposes_x1, transposes_x2, group_size, product
    )
    self += product


@kernel()
def aclnnQuantMatmulReduceSumWeightNz(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Tensor,
    x2_scale: Tensor,
    y_scale: Tensor | None,
    x1_offset: Tensor | None,
    x2_offset: Tensor | None,
    y_offset: Tensor | None,
    bias: Tensor | None,
    transposes_x1: bool,
    transposes_x2: bool,
    group_size: int,
    dims: list[int],
    keepdim: bool,
) -> Tensor:
    """CANN reads neither `group_size` nor `dims`, and torch_npu leaves `dims` dangling."""
    _check_reserved(
        yScale=y_scale, x1Offset=x1_offset, x2Offset=x2_offset, yOffset=y_offset, bias=bias
    )
    if transposes_x1 or transposes_x2 or keepdim:
        raise ValueError("CANN only sums over dimension 0, drops it, and transposes nothing")
    return dequantized(exact_product(x1, x2), x2_scale, x1_scale[..., None], None).sum(0)


@kernel()
@kernel("aclnnTransposeQuantBatchMatMulWeightNz")
def aclnnTransposeQuantBatchMatMul(
    x1: Tensor,
    x2: Tensor,
    bias: Tensor | None,
    x1_scale: Tensor | None,
    x2_scale: Tensor,
    dst_type: Int32,
    group_size: int,
    perm_x1: list[int],
    perm_x2: list[int],
    perm_y: list[int],
    batch_split_factor: Int32,
    out: Out,
) -> None:
    check_dst_type(dst_type, out)
    _check_reserved(bias=bias)
    if [perm_x1, perm_y] != [[1, 0, 2]] * 2 or perm_x2[0] != 0 or batch_split_factor != 1:
        raise ValueError("CANN takes x1 as [M, B, K] and x2 with B first, and gives [M, B, N]")
    if x1_scale is not None and x2_scale.dtype == E8M0:
        x1_scale, x2_scale = x1_scale.permute(*perm_x1, 3), x2_scale.permute(*perm_x2, 3)
    operands = x1.permute(perm_x1), x2.permute(perm_x2), given(x1_scale), x2_scale
    _store_product(out, quantized_product(*operands, None, group_size).permute(perm_y))


@kernel()
def aclnnDualLevelQuantMatmulWeightNz(
    x1: Tensor,
    x2: Tensor,
    x1_outer_scale: Tensor,
    x2_outer_scale: Tensor,
    x1_scale: Tensor,
    x2_scale: Tensor,
    bias: Tensor | None,
    transposes_x1: bool,
    transposes_x2: bool,
    outer_block: int,
    block: int,
) -> Tensor:
    if transposes_x1 or not transposes_x2:
        raise ValueError("CANN takes x1 as [m, k] and x2 as [n, k]")

    def values(x: Tensor, outer_scale: Tensor, scale: Tensor) -> Tensor:
        if x.dtype == torch.int8:
            x = split_bytes(x.view(torch.uint8)).view(FLOAT4_E2M1)
        outer = spread(outer_scale, -1, outer_block, x.shape[-1])
        return decode(x) * mx_scales(scale, -1, x.shape[-1], block) * outer

    product = values(x1, x1_outer_scale, x1_scale) @ values(x2, x2_outer_scale.mT, x2_scale).mT
    return product if bias is None else product + bias


@kernel()
def aclnnQuantMatmulDequant(
    x: Tensor,
    weight: Tensor,
    weight_scale: Tensor,
    bias: Tensor | None,
    x_scale: Tensor | None,
    x_offset: Tensor | None,
    smooth: Tensor | None,
    granularity: str,
    transposes_weight: bool,
) -> Tensor:
    """It quantises `x` itself. An int64 `weight_scale` is a float32 that includes `x_scale`."""
    _check_reserved(bias=bias, xOffset=x_offset)
    x_scale, smooth = given(x_scale), given(smooth)
    if granularity not in ("pertoken", *["pertensor"] * (x_scale is not None)):
        raise ValueError(
            f"xQuantMode is {granularity!r}; it must be 'pertoken', or 'pertensor' with an xScale"
        )
    values = x.float() if smooth is None else x.float() * smooth
    codes = torch.empty_like(x, dtype=torch.int8)
    if x_scale is None:
        x_scale = store_per_token(codes, values)
    else:
        store_quantized(codes, divided(values, x_scale.float().reshape(-1, 1)))
    if weight_scale.dtype == torch.int64:
        x_scale = None
    return quantized_product(
        codes, weight.mT if transposes_weight else weight, x_scale, weight_scale
    )


@kernel()
def aclnnWeightQuantBatchMatmulV3(
    x: Tensor,
    weight: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    out_scale: Tensor | None,
    out_offset: Tensor | None,
    bias: Tensor | None,
    group_size: Int32,
    may_be_imprecise: Int32,
    out: Out,
) -> None:
    """W8A16 and W4A16. The weight is rounded to `x`'s dtype before the product, as on a card."""
    weight = unpacked_weight(weight, x.shape[-1])
    if scale.dtype == torch.uint8 and weight.dtype == FLOAT4_E2M1:
        scale = scale.view(E8M0)

    def for_weight(parameter: Tensor) -> Tensor:
        if group_size:
            return spread(decode_scale(parameter), -2, group_size, x.shape[-1])
        if parameter.numel() not in (1, weight.shape[-1]):
            raise ValueError(f"the shape {list(parameter.shape)} needs an antiquantGroupSize")
        return decode_scale(parameter).flatten()

    values = decode(weight)
    if offset is not None:
        values += for_weight(offset)
        # The vector unit computes in float16 itself, but widens bfloat16.
        values = values.half().float() if x.dtype == torch.float16 else values
    values = x.float() @ (values * for_weight(scale)).to(x.dtype).float()
    if bias is not None:
        values += bias
    if out_scale is not None:
        # aclnnTransQuantParam has put `out_offset` there too.
        values = values * decode_scale(out_scale) + decode_offset(out_scale)
    elif out_offset is not None:
        raise ValueError("quantOffset needs quantScale")
    _store_product(out, values)


@kernel()
@kernel("aclnnWeightQuantBatchMatmulNz")
def aclnnWeightQuantBatchMatmulV2(
    x: Tensor,
    weight: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    out_scale: Tensor | None,
    out_offset: Tensor | None,
    bias: Tensor | None,
    group_size: Int32,
    out: Out,
) -> None:
    aclnnWeightQuantBatchMatmulV3(
        x, weight, scale, offset, out_scale, out_offset, bias, group_size, 0, out
    )


@kernel()
def aclnnWeightQuantPreprocess(
    weight: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    bias: Tensor | None,
    x_dtype: torch.dtype,
    x_scale_dtype: torch.dtype,
    group_size: int,
    weight_out: Out,
    scale_out: Out,
    offset_out: Out | None,
    bias_out: Out | None,
) -> None:
    """Only the weight's format changes, which the runtime sees to."""
    _check_reserved(weightOffset=offset, outWeightOffset=offset_out)
    if group_size != 32:
        raise ValueError(f"kGroupSize is {group_size}; CANN has only 32")
    store_codes(weight_out, weight)
    store_codes(scale_out, scale)
    if bias is not None:
        if bias_out is None:
            raise ValueError("bias needs outBias")
        store(bias_out, bias)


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
    _check_reserved(offset=offset)
    if transposed:
        raise ValueError("CANN has no transposed quantised convolution")
    sides = (
        padding if len(padding) == 2 * len(stride) else [each for each in padding for _ in range(2)]
    )
    last_first = [
        side for dim in reversed(range(len(stride))) for side in sides[2 * dim : 2 * dim + 2]
    ]
    padded = pad(decode(x).double(), last_first, value=padding_value)
    convolve = conv2d if x.dim() == 4 else conv3d
    sums = convolve(padded, decode(weight).double(), None, stride, 0, dilation, groups)
    factor = along(decode_scale(scale).flatten(), sums, 1)
    shift = 0 if bias is None else along(bias, sums, 1)
    # The cube unit applies a 64-bit scale itself, after the bias.
    values = (
        sums * factor + shift if scale.is_floating_point() else (sums + shift) * factor
    ).float()
    if out.itemsize == 1:
        store_codes(out, encode(values, out.dtype, round_mode))
    else:
        store(out, values)


@aclop("QuantConv2D", writes=True)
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
    check_dst_type(dtype, out)
    if data_format != "NCHW":
        raise NotImplementedError(f"the host runtime has only NCHW, not {data_format}")
    geometry = strides[2:], pads, dilations[2:], False, None, groups
    aclnnQuantConvolution(x, weight, bias, scale, None, *geometry, offset_x, round_mode, out)
