"""Matrix products fused with a collective, for tensor parallelism.

`comm_mode`, `turns` and `stream_mode` choose how a card overlaps the two, and change no result.
"""

from functools import partial

import torch
from torch import Tensor

from ...._cann.checks import refuse_reserved, require_among
from ...._cann.dtypes import dtype_of
from ...collectives.groups import Group
from ...collectives.peers import gathered, peers
from ...math.expert_product import Weight, product
from ...math.microscaling import spread
from ...math.outputs import as_bytes, store_or_clear
from ...math.quantization import decode, encode, store_per_token
from ...math.quantized_product import block_sizes
from ...math.token_quantizers import WIDE_BLOCK, empty_of, store_wide_blocks
from .. import Out, kernel, require, store
from .._versions import older_version

_DYNAMIC_PER_TOKEN = 7
_QUANT_MODES = range(_DYNAMIC_PER_TOKEN + 1)


def _weight(matrix: Tensor, bias: Tensor | None, scale: Tensor | None, group_size: int) -> Weight:
    is_scaled = scale is not None
    require(is_scaled or matrix.itemsize > 1, "a quantised x2 needs a scale")
    return Weight(
        matrix,
        bias,
        scale,
        blocks=block_sizes(group_size),
        scales_bias=is_scaled and matrix.dtype != torch.int8,
    )


def _summing(name: str, reduction: str) -> Group:
    require_among("reduce_op", reduction, ("sum",))
    return peers(name)


def _local_share(
    x: Tensor, weight: Weight, x_scale: Tensor | None, addend: Tensor | None, out: Tensor
) -> Tensor:
    """It travels in the output's dtype."""
    y = product(x.flatten(0, -2), weight, x_scale).unflatten(0, x.shape[:-1])
    return (y if addend is None else y + addend).to(out.dtype).float()


@kernel()
def aclnnMatmulAllReduceV3(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    group: str,
    reduction: str,
    comm_mode: str,
    turns: int,
    stream_mode: int,
    out: Out,
) -> None:
    share = _local_share(x, Weight(weight, bias), None, addend, out)
    store(out, _summing(group, reduction).all_reduce(share))


older_version("aclnnMatmulAllReduceV2", aclnnMatmulAllReduceV3, comm_mode="")
older_version("aclnnMatmulAllReduce", aclnnMatmulAllReduceV3, comm_mode="", addend=None)


@kernel()
def aclnnWeightQuantMatmulAllReduceV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    antiquant_scale: Tensor,
    antiquant_offset: Tensor | None,
    addend: Tensor | None,
    group: str,
    reduction: str,
    comm_mode: str,
    turns: int,
    stream_mode: int,
    group_size: int,
    out: Out,
) -> None:
    matrix = Weight(weight, bias, None, None, antiquant_scale, antiquant_offset, (0, 0, group_size))
    store(out, _summing(group, reduction).all_reduce(_local_share(x, matrix, None, addend, out)))


older_version("aclnnWeightQuantMatmulAllReduce", aclnnWeightQuantMatmulAllReduceV2, comm_mode="")


def _through_tiles(y: Tensor, dtype: torch.dtype) -> Tensor:
    """What is left of it after quantisation in blocks along each row."""
    rows = y.flatten(0, -2)
    codes = empty_of(rows, dtype)
    scales = store_wide_blocks(codes, rows)
    return (decode(codes) * spread(scales, 1, WIDE_BLOCK, rows.shape[1])).view(y.shape)


@kernel()
def aclnnQuantMatmulAllReduceV5(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    x_scale: Tensor | None,
    scale: Tensor,
    send_scale: Tensor | None,
    return_scale: Tensor | None,
    group: str,
    reduction: str,
    comm_mode: str,
    turns: int,
    stream_mode: int,
    group_size: int,
    sends_tiles: int,
    out: Out,
) -> None:
    """The shares, and then their sum, may be quantised for the journey."""
    require_among("comm_quant_mode", sends_tiles, (0, 1))
    require((send_scale is None) == (return_scale is None), "comm_quant_scales come as a pair")
    if x_scale is not None and x.dim() == x_scale.dim() - (x_scale.itemsize == 1) == 3:
        x_scale = as_bytes(x_scale).flatten(0, 1).view(x_scale.dtype)
    ranks = _summing(group, reduction)
    share = _local_share(x, _weight(weight, bias, scale, group_size), x_scale, addend, out)
    if send_scale is not None and return_scale is not None:
        total = ranks.all_reduce(encode(share / send_scale, torch.int8).float())
        store(out, encode(total * send_scale / return_scale, torch.int8) * return_scale.float())
    elif sends_tiles:
        store(out, _through_tiles(ranks.all_reduce(_through_tiles(share, x.dtype)), x.dtype))
    else:
        store(out, ranks.all_reduce(share))


older_version("aclnnQuantMatmulAllReduceV4", aclnnQuantMatmulAllReduceV5, comm_mode="")
_int8_version = partial(
    older_version,
    newest=aclnnQuantMatmulAllReduceV5,
    swaps=("x_scale", "scale"),
    comm_mode="",
    group_size=0,
    sends_tiles=0,
)
_int8_version("aclnnQuantMatmulAllReduceV3")
_int8_version("aclnnQuantMatmulAllReduceV2", send_scale=None, return_scale=None)
_int8_version("aclnnQuantMatmulAllReduce", send_scale=None, return_scale=None, x_scale=None)


@kernel()
def aclnnAllGatherMatmulV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    x_scale: Tensor | None,
    scale: Tensor | None,
    quant_scale: Tensor | None,
    block_size: int,
    group: str,
    gather_index: int,
    turns: int,
    stream_mode: int,
    group_size: int,
    comm_mode: str,
    out: Out,
    gathered_out: Out | None,
    amax_out: Out | None,
) -> None:
    refuse_reserved(quant_scale=quant_scale, amax_output=amax_out)
    require_among("gather_index", gather_index, (0,))
    require_among("block_size", block_size, (0,))
    ranks = peers(group)
    whole = gathered(ranks, x)
    if x_scale is not None and (x_scale.dim() > 1 or len(x_scale) > 1):
        x_scale = gathered(ranks, x_scale)
    store(out, product(whole, _weight(weight, bias, scale, group_size), x_scale))
    if gathered_out is not None and gathered_out.numel():
        store_or_clear(gathered_out, whole)


@kernel()
def aclnnMatmulReduceScatterV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    x_scale: Tensor | None,
    scale: Tensor | None,
    quant_scale: Tensor | None,
    block_size: int,
    group: str,
    reduction: str,
    turns: int,
    stream_mode: int,
    group_size: int,
    comm_mode: str,
    out: Out,
    amax_out: Out | None,
) -> None:
    refuse_reserved(quant_scale=quant_scale, amax_output=amax_out)
    require_among("block_size", block_size, (0,))
    share = _local_share(x, _weight(weight, bias, scale, group_size), x_scale, None, out)
    store(out, _summing(group, reduction).reduce_scatter(share))


_unquantized_version = partial(
    older_version,
    x_scale=None,
    scale=None,
    quant_scale=None,
    block_size=0,
    group_size=0,
    comm_mode="",
    amax_out=None,
)
_unquantized_version("aclnnAllGatherMatmul", aclnnAllGatherMatmulV2)
_unquantized_version("aclnnMatmulReduceScatter", aclnnMatmulReduceScatterV2)


def _check_exchange(axes: list[int] | None, taken: list[int], transposes_x: bool) -> None:
    require(not axes or axes == taken, f"all2all_axes can only be {taken}")
    require(not transposes_x, "x1 cannot be transposed")


def _side_by_side(ranks: Group, x: Tensor) -> Tensor:
    """This rank's share of the rows, with every rank's columns."""
    arrived = ranks.all_to_all(as_bytes(x)).unflatten(0, (ranks.size, len(x) // ranks.size))
    return arrived.transpose(0, 1).flatten(1, 2).view(x.dtype)


def _store_stacked(out: Tensor, ranks: Group, y: Tensor) -> None:
    """This rank's share of the columns, with every rank's rows."""
    shares = y.to(out.dtype).unflatten(1, (ranks.size, y.shape[1] // ranks.size))
    store(out, ranks.all_to_all(shares.transpose(0, 1).flatten(0, 1)))


@kernel()
def aclnnAlltoAllMatmulV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    axes: list[int] | None,
    group: str,
    comm_mode: str,
    transposes_x: bool,
    transposes_weight: bool,
    out: Out,
    arrived_out: Out | None,
) -> None:
    _check_exchange(axes, [-2, -1], transposes_x)
    arrived = _side_by_side(peers(group), x)
    store(out, product(arrived, Weight(weight.t() if transposes_weight else weight, bias)))
    store_or_clear(arrived_out, arrived)


@kernel()
def aclnnMatmulAlltoAllV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    axes: list[int] | None,
    group: str,
    comm_mode: str,
    transposes_x: bool,
    transposes_weight: bool,
    out: Out,
) -> None:
    _check_exchange(axes, [-1, -2], transposes_x)
    matrix = Weight(weight.t() if transposes_weight else weight, bias)
    _store_stacked(out, peers(group), product(x, matrix))


def _check_quant_modes(x_mode: int, weight_mode: int, comm_mode: int) -> None:
    """But for dynamic quantisation, the modes repeat what the scales' shapes and dtypes say."""
    require_among("x1_quant_mode", x_mode, _QUANT_MODES)
    require_among("x2_quant_mode", weight_mode, _QUANT_MODES[:-1])
    require_among("common_quant_mode", comm_mode, (0,))


@kernel()
def aclnnAlltoAllQuantMatmulV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    x_scale: Tensor | None,
    scale: Tensor,
    comm_scale: Tensor | None,
    x_offset: Tensor | None,
    offset: Tensor | None,
    group: str,
    comm_mode: str,
    axes: list[int] | None,
    x_mode: int,
    weight_mode: int,
    comm_quant_mode: int,
    comm_dtype: int,
    x_dtype: int,
    group_size: int,
    transposes_x: bool,
    transposes_weight: bool,
    out: Out,
    arrived_out: Out | None,
) -> None:
    refuse_reserved(common_scale=comm_scale, x1_offset=x_offset, x2_offset=offset)
    _check_exchange(axes, [-2, -1], transposes_x)
    _check_quant_modes(x_mode, weight_mode, comm_quant_mode)
    ranks = peers(group)
    x = _side_by_side(ranks, x)
    store_or_clear(arrived_out, x)
    if x_mode == _DYNAMIC_PER_TOKEN:
        refuse_reserved(x1_scale=x_scale)
        values = x.float()
        x = empty_of(
            x, torch.int8 if weight.dtype in (torch.int8, torch.int32) else dtype_of(x_dtype)
        )
        x_scale = store_per_token(x, values)
    elif x_scale is not None and x_scale.dim() == 3:
        x_scale = _side_by_side(ranks, x_scale)
    matrix = _weight(weight.t() if transposes_weight else weight, bias, scale, group_size)
    store(out, product(x, matrix, x_scale))


@kernel()
def aclnnQuantMatmulAlltoAllV2(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    x_scale: Tensor,
    scale: Tensor,
    comm_scale: Tensor | None,
    x_offset: Tensor | None,
    offset: Tensor | None,
    axes: list[int] | None,
    group: str,
    comm_mode: str,
    x_mode: int,
    weight_mode: int,
    comm_quant_mode: int,
    comm_dtype: int,
    group_size: int,
    transposes_x: bool,
    transposes_weight: bool,
    out: Out,
) -> None:
    refuse_reserved(common_scale=comm_scale, x1_offset=x_offset, x2_offset=offset)
    _check_exchange(axes, [-1, -2], transposes_x)
    _check_quant_modes(x_mode, weight_mode, comm_quant_mode)
    matrix = _weight(weight.t() if transposes_weight else weight, bias, scale, group_size)
    _store_stacked(out, peers(group), product(x, matrix, x_scale))


older_version("aclnnAlltoAllMatmul", aclnnAlltoAllMatmulV2, comm_mode="")
older_version("aclnnMatmulAlltoAll", aclnnMatmulAlltoAllV2, comm_mode="")
older_version("aclnnAlltoAllQuantMatmul", aclnnAlltoAllQuantMatmulV2, comm_mode="")
older_version("aclnnQuantMatmulAlltoAll", aclnnQuantMatmulAlltoAllV2, comm_mode="")
