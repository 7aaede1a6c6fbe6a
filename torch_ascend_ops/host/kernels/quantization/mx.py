"""Quantisation to the MX formats of math/microscaling.py, and its inverse."""

from torch import Tensor

from ...._cann.dtypes import MX_BLOCK
from ...._cann.operators.quantization.mx import DualAxisMx, DynamicMx, GroupedMx, SquareMx
from ...math.microscaling import block_maxima, mx_scales, paired, shared_exponents, spread, store_mx
from ...math.quantization import decode, divided, max_abs_scale, store_codes, store_quantized
from .. import Out, kernel, store
from ._mx_outputs import store_blocks, store_both_ways, store_by_group
from ._row_groups import RowGroups


@kernel()
def along_one_axis(call: DynamicMx) -> None:
    store_blocks(call, call.x)


@kernel()
def along_two_axes(call: DualAxisMx) -> None:
    store_both_ways(call, call.x)


@kernel()
def by_group(call: GroupedMx) -> None:
    store_by_group(call, call.out, call.scale_out, call.x, RowGroups.of(call.x, call.group_ends))


@kernel()
def in_squares(call: SquareMx) -> None:
    """A square block shares one scale, which is written out for each of its rows and columns."""
    x = call.x.float()
    maxima = block_maxima(block_maxima(x, -1, MX_BLOCK), -2, MX_BLOCK)
    for scale_out, dim, other in ((call.scale_out, -1, -2), (call.column_scale_out, -2, -1)):
        each = spread(maxima, other, MX_BLOCK, x.shape[other])
        scales = shared_exponents(each, call.out.dtype, call.algorithm, call.dtype_limit)
        store_codes(scale_out, paired(scales, dim))
    store_quantized(call.out, x / mx_scales(call.scale_out, -1, x.shape[-1]), call.round_mode)


@kernel()
def aclnnDynamicDualLevelMxQuant(
    x: Tensor,
    smooth: Tensor | None,
    round_mode: str | None,
    outer_block: int,
    block: int,
    out: Out,
    outer_scale_out: Out,
    scale_out: Out,
) -> None:
    values = x.float() if smooth is None else (x * smooth).float()
    outer_scale = max_abs_scale(block_maxima(values, -1, outer_block), out.dtype)
    values = divided(values, spread(outer_scale, -1, outer_block, x.shape[-1]))
    store_mx(out, scale_out, values.to(x.dtype).float(), -1, round_mode, block=block)
    store(outer_scale_out, outer_scale)


@kernel()
def aclnnAntiMxQuant(x: Tensor, scale: Tensor, axis: int, dst_type: int) -> Tensor:
    return decode(x) * mx_scales(scale, axis, x.shape[axis])
