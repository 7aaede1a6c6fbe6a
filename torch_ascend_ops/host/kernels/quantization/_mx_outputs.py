"""Writes the outputs of a call that quantises to an MX format."""

from torch import Tensor

from ...._cann.dtypes import MX_BLOCK
from ...._cann.operators.quantization.common import Scaling
from ...._cann.operators.quantization.mx import BothWays
from ...math.microscaling import block_maxima, paired, shared_exponents, spread
from ...math.quantization import decode, store_codes, store_quantized
from ._row_groups import RowGroups, maxima_by


def _store(
    call: Scaling, out: Tensor, scale_out: Tensor, x: Tensor, dim: int, groups: RowGroups | None
) -> None:
    x, options = x.float(), (out.dtype, call.algorithm, call.dtype_limit)
    if groups is None:
        maxima = block_maxima(x, dim, call.block).clamp(min=call.least_maximum)
        scales = shared_exponents(maxima, *options)
        values = x / spread(decode(scales), dim, call.block, x.shape[dim])
    else:
        rows, block = groups.live(x.movedim(dim, 0)), groups.blocks(MX_BLOCK, together=2)
        count = 2 * (len(rows) // (2 * MX_BLOCK) + len(groups.ends))
        scales = shared_exponents(maxima_by(block, rows.abs(), count), *options)
        values, scales = (rows / decode(scales)[block]).movedim(0, dim), scales.movedim(0, dim)
    store_quantized(out, values, call.round_mode)
    store_codes(scale_out, paired(scales, dim))


def store_blocks(call: Scaling, x: Tensor, groups: RowGroups | None = None) -> None:
    """With groups, the blocks lie along dimension -2, and no pair reaches across two groups."""
    _store(call, call.out, call.scale_out, x, call.axis if groups is None else -2, groups)


def store_both_ways(call: BothWays, x: Tensor) -> None:
    store_blocks(call, x)
    groups = None if call.group_ends is None else RowGroups.of(x.movedim(-2, 0), call.group_ends)
    _store(call, call.out2, call.scale_out2, x, -2, groups)
