"""Quantisation to the MX formats of _microscaling.py, and its inverse."""

from torch import Tensor

from ...._cann.dtypes import check_dst_type
from ...math.microscaling import (
    MX_BLOCK,
    ScaleAlgorithm,
    block_maxima,
    mx_scales,
    paired,
    shared_exponents,
    spread,
    store_grouped_mx,
    store_mx,
    store_mx_both_ways,
)
from ...math.quantization import (
    decode,
    divided,
    store_codes,
    store_quantized,
    value_range,
)
from ...math.row_groups import RowGroups
from .. import Out, kernel, store


@kernel()
def aclnnDynamicMxQuantV3(
    x: Tensor,
    axis: int,
    round_mode: str | None,
    dst_type: int,
    block: int,
    algorithm: int,
    limit: float,
    least_maximum: float,
    out: Out,
    scale_out: Out,
) -> None:
    check_dst_type(dst_type, out)
    store_mx(
        out,
        scale_out,
        x.float(),
        axis,
        round_mode,
        algorithm,
        block=block,
        limit=limit,
        least_maximum=least_maximum,
    )


@kernel()
def aclnnDynamicMxQuantV2(
    x: Tensor,
    axis: int,
    round_mode: str | None,
    dst_type: int,
    block: int,
    algorithm: int,
    limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    aclnnDynamicMxQuantV3(x, axis, round_mode, dst_type, block, algorithm, limit, 0, out, scale_out)


@kernel()
def aclnnDynamicMxQuant(
    x: Tensor,
    axis: int,
    round_mode: str | None,
    dst_type: int,
    block: int,
    algorithm: int,
    out: Out,
    scale_out: Out,
) -> None:
    aclnnDynamicMxQuantV2(x, axis, round_mode, dst_type, block, algorithm, 0, out, scale_out)


@kernel()
def aclnnAntiMxQuant(x: Tensor, scale: Tensor, axis: int, dst_type: int, out: Out) -> None:
    check_dst_type(dst_type, out)
    store(out, decode(x) * mx_scales(scale, axis, x.shape[axis]))


@kernel()
def aclnnDynamicMxQuantWithDualAxisV2(
    x: Tensor,
    round_mode: str | None,
    dst_type: int,
    algorithm: int,
    limit: float,
    out: Out,
    scale_out: Out,
    out2: Out,
    scale_out2: Out,
) -> None:
    check_dst_type(dst_type, out)
    outputs = out, scale_out, out2, scale_out2
    store_mx_both_ways(outputs, x.float(), None, round_mode, algorithm, limit)


@kernel()
def aclnnDynamicMxQuantWithDualAxis(
    x: Tensor,
    round_mode: str | None,
    dst_type: int,
    algorithm: int,
    out: Out,
    scale_out: Out,
    out2: Out,
    scale_out2: Out,
) -> None:
    outputs = out, scale_out, out2, scale_out2
    aclnnDynamicMxQuantWithDualAxisV2(x, round_mode, dst_type, algorithm, 0, *outputs)


@kernel()
def aclnnGroupedDynamicMxQuantV2(
    x: Tensor,
    group_ends: Tensor,
    round_mode: str,
    dst_type: int,
    block: int,
    algorithm: int,
    limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    check_dst_type(dst_type, out)
    if block != MX_BLOCK:
        raise ValueError(f"blocksize is {block}; CANN has only {MX_BLOCK}")
    groups = RowGroups.of(x, group_ends)
    store_grouped_mx(out, scale_out, x.float(), groups, round_mode, algorithm, limit)


@kernel()
def aclnnGroupedDynamicMxQuant(
    x: Tensor,
    group_ends: Tensor,
    round_mode: str,
    dst_type: int,
    block: int,
    out: Out,
    scale_out: Out,
) -> None:
    options = round_mode, dst_type, block, ScaleAlgorithm.FLOOR
    aclnnGroupedDynamicMxQuantV2(x, group_ends, *options, 0, out, scale_out)


@kernel()
def aclnnDynamicBlockMxQuant(
    x: Tensor,
    round_mode: str | None,
    dst_type: int,
    algorithm: int,
    limit: float,
    out: Out,
    row_scale_out: Out,
    column_scale_out: Out,
) -> None:
    """A square block shares one scale, which is written out for each of its rows and columns."""
    check_dst_type(dst_type, out)
    maxima = block_maxima(block_maxima(x.float(), -1, MX_BLOCK), -2, MX_BLOCK)
    by_row = spread(maxima, -2, MX_BLOCK, x.shape[-2])
    by_column = spread(maxima, -1, MX_BLOCK, x.shape[-1])
    for scale_out, each, dim in ((row_scale_out, by_row, -1), (column_scale_out, by_column, -2)):
        store_codes(scale_out, paired(shared_exponents(each, out.dtype, algorithm, limit), dim))
    store_quantized(out, x / mx_scales(row_scale_out, -1, x.shape[-1]), round_mode)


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
    outer_scale = block_maxima(values, -1, outer_block) / value_range(out.dtype)[1]
    values = divided(values, spread(outer_scale, -1, outer_block, x.shape[-1]))
    store_mx(out, scale_out, values.to(x.dtype).float(), -1, round_mode, block=block)
    store(outer_scale_out, outer_scale)
