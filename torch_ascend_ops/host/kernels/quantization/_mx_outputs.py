"""Writes the outputs of a call that quantises to an MX format."""

from torch import Tensor

from ...._cann.dtypes import MX_BLOCK
from ...._cann.operators.quantization.mx import BothWays, Microscaling
from ...math.microscaling import paired, shared_exponents, store_mx
from ...math.quantization import decode, store_codes, store_quantized
from ._row_groups import RowGroups, maxima_by


def store_blocks(call: Microscaling, x: Tensor) -> None:
    _store_along(call, call.out, call.scale_out, x, call.axis)


def _store_along(call: Microscaling, out: Tensor, scale_out: Tensor, x: Tensor, dim: int) -> None:
    store_mx(
        out,
        scale_out,
        x.float(),
        dim,
        call.round_mode,
        call.algorithm,
        block=call.block,
        limit=call.dtype_limit,
        least_maximum=call.least_maximum,
    )


def store_by_group(
    call: Microscaling, out: Tensor, scale_out: Tensor, x: Tensor, groups: RowGroups
) -> None:
    """In blocks along dimension -2, of which no pair reaches across two groups."""
    rows, block = groups.live(x.float().movedim(-2, 0)), groups.blocks(MX_BLOCK, together=2)
    count = 2 * (len(rows) // (2 * MX_BLOCK) + len(groups.ends))
    maxima = maxima_by(block, rows.abs(), count)
    scales = shared_exponents(maxima, out.dtype, call.algorithm, call.dtype_limit)
    store_quantized(out, (rows / decode(scales)[block]).movedim(0, -2), call.round_mode)
    store_codes(scale_out, paired(scales.movedim(0, -2), -2))


def store_both_ways(call: BothWays, x: Tensor) -> None:
    store_blocks(call, x)
    if call.group_ends is None:
        _store_along(call, call.out2, call.scale_out2, x, -2)
    else:
        groups = RowGroups.of(x.movedim(-2, 0), call.group_ends)
        store_by_group(call, call.out2, call.scale_out2, x, groups)
