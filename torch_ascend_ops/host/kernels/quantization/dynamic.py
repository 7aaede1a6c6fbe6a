"""Quantisation with float32 scales that are taken from the data: by token, channel or block."""

import torch
from torch import Tensor

from ...._cann.dtypes import check_dst_type
from ...._common.dtypes import HIFLOAT8
from ...math.microscaling import block_maxima, spread
from ...math.quantization import (
    along,
    divided,
    element_dtype,
    largest_magnitude,
    store_per_token,
    store_quantized,
    value_range,
)
from ...math.row_groups import RowGroups, maxima_by
from .. import Float32, Out, kernel, store

_REDUCED_DIMS = {"pertoken": -1, "perchannel": -2, "pertensor": None}


def _range(dtype: torch.dtype, limit: float) -> tuple[float, float]:
    """hifloat8 is most precise near 1, so a caller may use only a part of its range."""
    return (-limit, limit) if limit and dtype == HIFLOAT8 else value_range(dtype)


def _smoothed(x: Tensor, smooth: Tensor | None, group_ends: Tensor | None, axis: int) -> Tensor:
    if smooth is None:
        if group_ends is not None:
            raise ValueError("groupIndex chooses among smoothScales, which is NULL")
        return x.float()
    if group_ends is None:
        return x.float() * along(smooth.flatten(), x, axis)
    rows = x.flatten(0, -2)
    return (rows * RowGroups.of(rows, group_ends).rows_of(smooth)).view(x.shape)


@kernel()
def aclnnDynamicQuantV4(
    x: Tensor,
    smooth: Tensor | None,
    group_ends: Tensor | None,
    dst_type: int,
    is_symmetric: bool,
    granularity: str,
    limit: Float32,
    out: Out,
    scale_out: Out,
    offset_out: Out | None,
) -> None:
    check_dst_type(dst_type, out)
    if granularity not in _REDUCED_DIMS:
        raise ValueError(f"quantMode is {granularity!r}; it must be one of {list(_REDUCED_DIMS)}")
    if is_symmetric != (offset_out is None):
        raise ValueError("offsetOut goes with asymmetric quantisation, and only with that")
    dim = _REDUCED_DIMS[granularity] or tuple(range(x.dim()))
    values = _smoothed(x, smooth, group_ends, -2 if dim == -2 else -1)
    low, high = _range(element_dtype(out, x.shape[-1]), limit)
    if offset_out is None or not x.numel():
        scale = largest_magnitude(values, dim) / high
        offset = torch.zeros_like(scale)
        values = divided(values, scale)
    else:
        largest = values.amax(dim, keepdim=True)
        scale = (largest - values.amin(dim, keepdim=True)) / (high - low)
        offset = high - divided(largest, scale)
        values = divided(values, scale) + offset
    store_quantized(out, values)
    store(scale_out, scale.squeeze(dim))
    if offset_out is not None:
        store(offset_out, offset.squeeze(dim))


@kernel()
def aclnnDynamicQuantV3(
    x: Tensor,
    smooth: Tensor | None,
    group_ends: Tensor | None,
    dst_type: int,
    is_symmetric: bool,
    granularity: str,
    out: Out,
    scale_out: Out,
    offset_out: Out | None,
) -> None:
    outputs = out, scale_out, offset_out
    aclnnDynamicQuantV4(x, smooth, group_ends, dst_type, is_symmetric, granularity, 0, *outputs)


@kernel()
def aclnnDynamicQuantV2(
    x: Tensor,
    smooth: Tensor | None,
    group_ends: Tensor | None,
    dst_type: int,
    out: Out,
    scale_out: Out,
    offset_out: Out | None,
) -> None:
    outputs = out, scale_out, offset_out
    aclnnDynamicQuantV3(x, smooth, group_ends, dst_type, offset_out is None, "pertoken", *outputs)


@kernel()
def aclnnDynamicQuant(x: Tensor, smooth: Tensor | None, out: Out, scale_out: Out) -> None:
    store(scale_out, store_per_token(out, _smoothed(x, smooth, None, -1)))


def _block_scales(maxima: Tensor, dtype: torch.dtype, limit: float, min_scale: float) -> Tensor:
    """`min_scale` bounds what the data is multiplied by, which is the inverse of these."""
    if min_scale < 0:
        raise ValueError(f"minScale is {min_scale}; it must not be negative")
    scale = maxima / _range(dtype, limit)[1]
    return scale.clamp(max=1 / min_scale) if min_scale else scale


@kernel()
def aclnnDynamicBlockQuantV2(
    x: Tensor,
    min_scale: float,
    round_mode: str | None,
    dst_type: int,
    block_rows: int,
    block_columns: int,
    limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    check_dst_type(dst_type, out)
    maxima = block_maxima(block_maxima(x.float(), -1, block_columns), -2, block_rows)
    scale = _block_scales(maxima, out.dtype, limit, min_scale)
    each = spread(spread(scale, -2, block_rows, x.shape[-2]), -1, block_columns, x.shape[-1])
    store_quantized(out, divided(x, each), round_mode)
    store(scale_out, scale)


@kernel()
def aclnnDynamicBlockQuant(
    x: Tensor,
    min_scale: float,
    round_mode: str | None,
    dst_type: int,
    block_rows: int,
    block_columns: int,
    out: Out,
    scale_out: Out,
) -> None:
    aclnnDynamicBlockQuantV2(
        x, min_scale, round_mode, dst_type, block_rows, block_columns, 0, out, scale_out
    )


@kernel()
def aclnnGroupedDynamicBlockQuantV2(
    x: Tensor,
    group_ends: Tensor,
    min_scale: float,
    round_mode: str | None,
    dst_type: int,
    block_rows: int,
    block_columns: int,
    group_list_type: int,
    limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    check_dst_type(dst_type, out)
    if group_list_type != 0:
        raise ValueError(
            f"groupListType is {group_list_type}; CANN has only 0, for the groups' ends"
        )
    rows = x.float().movedim(-2, 0)
    groups = RowGroups.of(rows, group_ends)
    rows, block = groups.live(rows), groups.blocks(block_rows)
    count = len(rows) // block_rows + len(group_ends)
    maxima = maxima_by(block, block_maxima(rows, -1, block_columns), count)
    scale = _block_scales(maxima, out.dtype, limit, min_scale)
    each = spread(scale[block], -1, block_columns, x.shape[-1])
    store_quantized(out, divided(rows, each).movedim(0, -2), round_mode)
    store(scale_out, scale.movedim(0, -2))


@kernel()
def aclnnGroupedDynamicBlockQuant(
    x: Tensor,
    group_ends: Tensor,
    min_scale: float,
    round_mode: str | None,
    dst_type: int,
    block_rows: int,
    block_columns: int,
    group_list_type: int,
    out: Out,
    scale_out: Out,
) -> None:
    options = min_scale, round_mode, dst_type, block_rows, block_columns, group_list_type
    aclnnGroupedDynamicBlockQuantV2(x, group_ends, *options, 0, out, scale_out)
