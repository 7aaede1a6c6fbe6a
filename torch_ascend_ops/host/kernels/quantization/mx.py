"""Quantisation to the MX formats of math/microscaling.py, and its inverse."""

from torch import Tensor

from ...._cann.dtypes import MX_BLOCK
from ...._cann.operators.quantization import mx as calls
from ...math.microscaling import block_maxima, mx_scales, paired, shared_exponents, spread
from ...math.quantization import decode, divided, max_abs_scale, store_codes, store_quantized
from .. import kernel, store
from ._mx_outputs import store_blocks, store_both_ways
from ._row_groups import RowGroups


@kernel()
def along_one_axis(call: calls.DynamicMx) -> None:
    store_blocks(call, call.x)


@kernel()
def along_two_axes(call: calls.DualAxisMx) -> None:
    store_both_ways(call, call.x)


@kernel()
def by_group(call: calls.GroupedMx) -> None:
    store_blocks(call, call.x, RowGroups.of(call.x, call.group_ends))


@kernel()
def in_squares(call: calls.SquareMx) -> None:
    """A square block shares one scale, which is written out for each of its rows and columns."""
    x = call.x.float()
    maxima = block_maxima(block_maxima(x, -1, MX_BLOCK), -2, MX_BLOCK)
    for scale_out, dim, other in ((call.scale_out, -1, -2), (call.column_scale_out, -2, -1)):
        each = spread(maxima, other, MX_BLOCK, x.shape[other])
        scales = shared_exponents(each, call.out.dtype, call.algorithm, call.dtype_limit)
        store_codes(scale_out, paired(scales, dim))
    store_quantized(call.out, x / mx_scales(call.scale_out, -1, x.shape[-1]), call.round_mode)


@kernel()
def in_two_levels(call: calls.DualLevelMx) -> None:
    x, block = call.x, call.outer_block
    values = x.float() if call.smooth is None else (x * call.smooth).float()
    outer_scale = max_abs_scale(block_maxima(values, -1, block), call.out.dtype)
    store_blocks(call, divided(values, spread(outer_scale, -1, block, x.shape[-1])).to(x.dtype))
    store(call.outer_scale_out, outer_scale)


@kernel()
def aclnnAntiMxQuant(x: Tensor, scale: Tensor, axis: int, dst_type: int) -> Tensor:
    return decode(x) * mx_scales(scale, axis, x.shape[axis])
