"""Quantisation with float32 scales that are taken from the data: by token, channel or block."""

import torch
from torch import Tensor

from ...._cann.dtypes import element_dtype
from ...._cann.operators.quantization.dynamic import BlockQuant, DynamicQuant, GroupedBlockQuant
from ...math.microscaling import block_maxima, spread
from ...math.quantization import (
    along,
    divided,
    largest_magnitude,
    max_abs_scale,
    store_quantized,
    value_range,
)
from .. import kernel, store
from ._row_groups import RowGroups, maxima_by


def _smoothed(call: DynamicQuant) -> Tensor:
    x, smooth = call.x, call.smooth
    if smooth is None:
        return x.float()
    if call.group_ends is None:
        return x.float() * along(smooth.flatten(), x, -2 if call.reduced_dims == -2 else -1)
    rows = x.flatten(0, -2)
    return (rows * RowGroups.of(rows, call.group_ends).rows_of(smooth)).view(x.shape)


@kernel()
def dynamic_quant(call: DynamicQuant) -> None:
    values, dim, limit = _smoothed(call), call.reduced_dims, call.used_range
    dtype = element_dtype(call.out, values.shape[-1])
    if call.offset_out is None or not values.numel():
        scale = max_abs_scale(largest_magnitude(values, dim), dtype, limit)
        offset = torch.zeros_like(scale)
        values = divided(values, scale)
    else:
        low, high = (-limit, limit) if limit else value_range(dtype)
        largest = values.amax(dim, keepdim=True)
        scale = (largest - values.amin(dim, keepdim=True)) / (high - low)
        offset = high - divided(largest, scale)
        values = divided(values, scale) + offset
    store_quantized(call.out, values)
    store(call.scale_out, scale.squeeze(dim))
    if call.offset_out is not None:
        store(call.offset_out, offset.squeeze(dim))


def _block_scales(call: BlockQuant, maxima: Tensor) -> Tensor:
    scale = max_abs_scale(maxima, call.out.dtype, call.used_range)
    return scale.clamp(max=1 / call.min_scale) if call.min_scale else scale


@kernel(*BlockQuant.prototypes)
def in_blocks(call: BlockQuant) -> None:
    x, height, width = call.x, call.block_rows, call.block_columns
    scale = _block_scales(call, block_maxima(block_maxima(x.float(), -1, width), -2, height))
    each = spread(spread(scale, -2, height, x.shape[-2]), -1, width, x.shape[-1])
    store_quantized(call.out, divided(x, each), call.round_mode)
    store(call.scale_out, scale)


@kernel()
def in_blocks_by_group(call: GroupedBlockQuant) -> None:
    rows, height, width = call.x.float().movedim(-2, 0), call.block_rows, call.block_columns
    groups = RowGroups.of(rows, call.group_ends)
    rows, block = groups.live(rows), groups.blocks(height)
    count = len(rows) // height + len(groups.ends)
    scale = _block_scales(call, maxima_by(block, block_maxima(rows, -1, width), count))
    each = spread(scale[block], -1, width, rows.shape[-1])
    store_quantized(call.out, divided(rows, each).movedim(0, -2), call.round_mode)
    store(call.scale_out, scale.movedim(0, -2))
