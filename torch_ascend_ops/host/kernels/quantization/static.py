"""Quantisation with scales that the caller gives, and its inverse."""

import torch
from torch import Tensor

from ...._cann.dtypes import check_dst_type
from ...._common.dtypes import HIFLOAT8
from ...math.quantization import (
    OFFSET_BITS,
    OFFSET_SHIFT,
    SCALE_BITS,
    along,
    decode,
    dequantized,
    encode,
    largest_magnitude,
    store_codes,
    store_quantized,
    store_static,
    unpack,
)
from ...math.row_groups import RowGroups, maxima_by
from .. import Int32, Out, aclop, kernel, store

# It tells the cube unit that the output is signed.
_SIGNED = 1 << 46
_UPDATE = 1


@kernel()
def aclnnQuantize(
    x: Tensor, scale: Tensor, zero_point: Tensor | None, dtype: torch.dtype, axis: Int32, out: Out
) -> None:
    if dtype != out.dtype:
        raise ValueError(f"the output is {out.dtype}, not {dtype}")
    values = x.float() / along(scale, x, axis)
    if zero_point is not None:
        if zero_point.numel() != scale.numel():
            raise ValueError(
                f"there are {scale.numel()} scales but {zero_point.numel()} zero points"
            )
        values += along(zero_point, x, axis)
    store_codes(out, encode(values, dtype))


@aclop("Quantize", writes=True)
def quantize(
    x: Tensor, scale: Tensor, zero_point: Tensor | None, out: Tensor, *, axis: int, dtype: str
) -> None:
    """`dtype` is torch's quantised name for the dtype of `out`."""
    aclnnQuantize(x, scale, zero_point, out.dtype, axis, out)


@kernel()
def aclnnAscendQuantV3(
    x: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    squares_scale: bool,
    rounding: str,
    dst_type: Int32,
    axis: Int32,
    out: Out,
) -> None:
    check_dst_type(dst_type, out)
    factor = along(scale, x, axis)
    values = x.float() * factor * factor if squares_scale else x.float() * factor
    if offset is not None:
        values += along(offset, x, axis)
    # This operator alone says "round" for rounding ties to even.
    store_quantized(
        out, values, "rint" if rounding == "round" and out.dtype != HIFLOAT8 else rounding
    )


@kernel()
def aclnnAscendQuant(
    x: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    squares_scale: bool,
    rounding: str,
    dst_type: Int32,
    out: Out,
) -> None:
    aclnnAscendQuantV3(x, scale, offset, squares_scale, rounding, dst_type, -1, out)


@kernel()
def aclnnAscendAntiQuant(
    x: Tensor, scale: Tensor, offset: Tensor | None, dst_type: int, squares_scale: bool, out: Out
) -> None:
    check_dst_type(dst_type, out)
    values = decode(unpack(x) if x.dtype == torch.int32 else x)
    # A vector of scales that does not fit the last dimension lies along the one before it.
    by_row = values.dim() > 1 and scale.shape[-1] != values.shape[-1]
    axis = -2 if by_row else -1
    if offset is not None:
        values = values + along(offset, values, axis)
    factor = along(scale, values, axis)
    store(out, values * factor * factor if squares_scale else values * factor)


@kernel()
def aclnnGroupQuant(
    x: Tensor, scale: Tensor, group_ends: Tensor, offset: Tensor | None, dst_type: Int32, out: Out
) -> None:
    check_dst_type(dst_type, out)
    offset = None if offset is None else offset.reshape(())
    store_static(out, x.float(), RowGroups.of(x, group_ends).rows_of(scale), offset, divides=False)


@kernel()
def aclnnQuantMax(
    x: Tensor, scale: Tensor, round_mode: str, dst_type: int, out: Out, largest: Out
) -> None:
    check_dst_type(dst_type, out)
    store_quantized(out, x.float() * scale.reshape(()), round_mode)
    store(largest, largest_magnitude(x.flatten()))


@kernel()
def aclnnGroupedQuantMax(
    x: Tensor,
    scale: Tensor,
    group_ends: Tensor,
    round_mode: str,
    dst_type: int,
    out: Out,
    largest: Out,
) -> None:
    check_dst_type(dst_type, out)
    groups = RowGroups.of(x, group_ends)
    rows = groups.live(x.float().flatten(1))
    store_quantized(out, (rows * groups.rows_of(scale)).view(x.shape), round_mode)
    store(largest, maxima_by(groups.group, largest_magnitude(rows)[:, 0], len(group_ends)))


@kernel()
def aclnnDequantBias(
    x: Tensor,
    weight_scale: Tensor,
    token_scale: Tensor | None,
    bias: Tensor | None,
    dst_type: int,
    out: Out,
) -> None:
    check_dst_type(dst_type, out)
    token_scale = None if token_scale is None else along(token_scale, x, 0)
    store(out, dequantized(x, along(weight_scale, x, 1), token_scale, bias))


@kernel()
def aclnnTransQuantParamV3(scale: Tensor, offset: Tensor | None, rounds: int, out: Out) -> None:
    """Each scale and offset as the 64 bits that the cube unit reads."""
    if rounds not in (0, 1):
        raise ValueError(f"roundMode is {rounds}; it must be 0 or 1")
    bits = scale.view(torch.int32).long() & 0xFFFFFFFF
    if rounds:
        lowest_kept = -SCALE_BITS
        nearest_even = bits + lowest_kept // 2 - 1 + bits // lowest_kept % 2
        is_subnormal = scale.abs() < torch.finfo(torch.float32).tiny
        bits = torch.where(is_subnormal, bits & (1 << 31), nearest_even)
    packed = bits & SCALE_BITS | _SIGNED
    if offset is not None:
        packed = packed | (offset.round().clamp(-256, 255).long() & OFFSET_BITS) << OFFSET_SHIFT
    store(out.view(torch.int64), packed)


@kernel()
def aclnnTransQuantParamV2(scale: Tensor, offset: Tensor | None, out: Out) -> None:
    aclnnTransQuantParamV3(scale, offset, 0, out)


@kernel()
def aclnnInplaceQuantScatterV2(
    self: Out,
    indices: Tensor,
    updates: Tensor,
    scale: Tensor,
    zero_point: Tensor | None,
    axis: int,
    quant_axis: int,
    reduction: int,
    round_mode: str,
) -> None:
    """Each index is where an update starts along `axis`, or is a pair: its batch, then that."""
    if reduction != _UPDATE:
        raise ValueError(f"reduction is {reduction}; CANN has only {_UPDATE}, which overwrites")
    if (
        axis % self.dim() == 0
        or len(indices) != len(updates)
        or indices.shape[1:] not in ((), (2,))
    ):
        raise ValueError(
            f"indices {list(indices.shape)} cannot place {list(updates.shape)} along axis {axis}"
        )
    values = updates.float() / along(scale.flatten(), updates, quant_axis)
    if zero_point is not None:
        values += along(zero_point.flatten(), updates, quant_axis)
    codes = encode(values, self.dtype, round_mode).view(torch.uint8).movedim(axis, 1)
    indices = indices.long()
    in_order = torch.arange(len(indices), device=indices.device)
    batch, start = indices.unbind(1) if indices.dim() == 2 else (in_order, indices)
    places = start[:, None] + torch.arange(codes.shape[1], device=indices.device)
    self.view(torch.uint8).movedim(axis, 1)[batch[:, None], places] = codes


@kernel()
def aclnnInplaceQuantScatter(
    self: Out,
    indices: Tensor,
    updates: Tensor,
    scale: Tensor,
    zero_point: Tensor | None,
    axis: int,
    quant_axis: int,
    reduction: int,
) -> None:
    aclnnInplaceQuantScatterV2(
        self, indices, updates, scale, zero_point, axis, quant_axis, reduction, "rint"
    )
