"""Expert parallelism: *dispatch* sends tokens to their experts' ranks, and *combine* fetches them.

`algorithm` chooses a card's route through the network, and changes no result. `timings` is left as
it is, since waits on the CPU say nothing about a card's.
"""

import enum
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...._cann.checks import refuse_reserved, require_among, require_shape
from ...collectives.peers import peers
from ...math.microscaling import ScaleAlgorithm, block_maxima, spread
from ...math.quantization import divided, encode, store_per_token, store_quantized
from ...math.routing import (
    as_bytes,
    require_values,
    store_leading,
    store_or_clear,
    take_rows,
    weighted_sum,
)
from ...math.token_quantizers import empty_of, store_mx_rows, store_wide_blocks
from .. import Float32, Out, kernel, require, store
from .._versions import older_version
from ._expert_ranks import Journey, Placement, from_partner, partner

# What the versions before V3 lack.
_NO_SPECIAL_EXPERTS: dict[str, Any] = {
    "elastic_info": None,
    "timings": None,
    "zero_num": 0,
    "copy_num": 0,
    "constant_num": 0,
}
_RETURNS_INT8 = 2
_RETURN_BLOCK = 8
_INT8_LARGEST = 127


class _Quant(enum.IntEnum):
    NONE = 0
    STATIC = 1
    PER_TOKEN = 2
    BLOCKS = 3
    MX = 4


def _active_copies(experts: Tensor, mask: Tensor | None, expert_num: int) -> Tensor:
    if mask is None:
        mask = torch.ones_like(experts, dtype=torch.bool)
    elif mask.dim() == 1:
        require_shape("x_active_mask", mask, len(experts))
        require_values(mask[:-1] | ~mask[1:], "the active tokens must come before the others")
        mask = mask[:, None].expand(experts.shape)
    require_shape("x_active_mask", mask, *experts.shape)
    is_known = (experts >= 0) & (experts < expert_num)
    require_values(is_known | ~mask, f"an expert id is negative, or not below {expert_num}")
    return mask


def _quantized(
    rows: Tensor, factors: Tensor | None, mode: int, dtype: torch.dtype
) -> tuple[Tensor, Tensor | None]:
    codes = empty_of(rows, dtype)
    values = rows.float() if factors is None else rows.float() * factors
    if mode == _Quant.PER_TOKEN:
        return codes, store_per_token(codes, values)
    if mode == _Quant.BLOCKS:
        return codes, store_wide_blocks(codes, values)
    if mode == _Quant.MX:
        pairs = store_mx_rows(codes, values, ScaleAlgorithm.FLOOR)
        return codes, as_bytes(pairs).flatten(1).view(pairs.dtype)
    require(factors is not None, "static quantisation needs scales")
    store_quantized(codes, values)
    return codes, None


def _factors(
    scales: Tensor | None, placement: Placement, experts: Tensor, copies: Tensor
) -> Tensor | None:
    """A matrix has a row for each shared expert that has ranks, and then for each routed one."""
    if scales is None or scales.dim() < 2:
        return scales
    shared = placement.shared if placement.shared_ranks else 0
    require_shape("scales", scales, shared + placement.routed, scales.shape[1])
    rows = torch.cat([experts + shared, torch.arange(shared).expand(len(experts), shared)], 1)
    return scales[rows.flatten()[copies]]


@kernel()
def aclnnMoeDistributeDispatchV4(
    x: Tensor,
    experts: Tensor,
    scales: Tensor | None,
    mask: Tensor | None,
    weights: Tensor | None,
    elastic_info: Tensor | None,
    timings: Tensor | None,
    group: str,
    world_size: int,
    rank: int,
    expert_num: int,
    tp_group: str | None,
    tp_size: int,
    tp_rank: int,
    shard_type: int,
    shared_num: int,
    shared_ranks: int,
    quant_mode: int,
    global_batch: int,
    counts_each: int,
    algorithm: str | None,
    zero_num: int,
    copy_num: int,
    constant_num: int,
    out: Out,
    scales_out: Out | None,
    turns_out: Out,
    counts_out: Out,
    received_out: Out,
    tp_counts_out: Out | None,
    weights_out: Out | None,
) -> None:
    refuse_reserved(elastic_info=elastic_info)
    require_among("expert_shard_type", shard_type, (0,))
    require_among("quant_mode", quant_mode, range(len(_Quant)))
    require(len(experts) == len(x), f"there are {len(x)} tokens, but experts for {len(experts)}")
    require(not 0 < global_batch < len(x) * world_size, f"global_bs is below {len(x) * world_size}")
    require_shape("expert_scales", weights, *experts.shape)
    placement = Placement(peers(group, world_size, rank), expert_num, shared_num, shared_ranks)
    pair = partner(tp_group, tp_size, tp_rank, placement)
    active = _active_copies(experts, mask, expert_num + zero_num + copy_num + constant_num)
    places = placement.places(experts, active)
    journey = Journey(placement, places)

    tokens = journey.copies // places.shape[1]
    rows, row_scales = take_rows(x, tokens), None
    if out.dtype != x.dtype:
        factors = _factors(scales, placement, experts, journey.copies)
        rows, row_scales = _quantized(rows, factors, quant_mode, out.dtype)
    elif scales is not None:
        # x is quantised already.
        row_scales = take_rows(scales, tokens)

    received = journey.announce()
    counts = received.sum(0)
    totals = None if pair is None else pair.all_gather(counts.sum())
    for target, sent in ((out, rows), (scales_out, row_scales)):
        if target is None or sent is None:
            store_or_clear(target, None)
            continue
        arrived = journey.out(sent, received)
        if pair is not None and totals is not None:
            others = from_partner(pair, arrived, int(totals[1 - pair.rank]))
            arrived = torch.cat([as_bytes(arrived), as_bytes(others)]).view(sent.dtype)
        store_leading(target, arrived)
    if weights is not None and weights_out is not None:
        padded = torch.cat([weights, weights.new_ones(places[:, weights.shape[1] :].shape)], 1)
        store_leading(weights_out, journey.out(padded.flatten()[journey.copies], received))
    else:
        store_or_clear(weights_out, None)
    counts = counts if totals is None else totals.sum(0, keepdim=True)
    store(counts_out, counts if counts_each else counts.cumsum(0))
    store_leading(turns_out, journey.turn_of_copy[:, : experts.shape[1]].flatten())
    store_leading(received_out, received.t().flatten().cumsum(0))
    store_or_clear(tp_counts_out, totals)


_dispatch = partial(older_version, newest=aclnnMoeDistributeDispatchV4, timings=None)
_dispatch("aclnnMoeDistributeDispatchV3")
_dispatch("aclnnMoeDistributeDispatchV2", **_NO_SPECIAL_EXPERTS)
_dispatch("aclnnMoeDistributeDispatch", algorithm=None, **_NO_SPECIAL_EXPERTS)


def _through_int8(rows: Tensor) -> Tensor:
    blocks = block_maxima(rows.float(), 1, _RETURN_BLOCK) / _INT8_LARGEST
    scales = spread(blocks, 1, _RETURN_BLOCK, rows.shape[1])
    return encode(divided(rows.float(), scales), torch.int8) * scales


def _special_experts(
    ids: Tensor,
    weights: Tensor,
    copy_num: int,
    x: Tensor,
    constants: tuple[Tensor | None, Tensor | None, Tensor | None],
) -> Tensor:
    """The sum from the experts that need no rank. `ids` count from the first that copies x."""
    total = (weights * ((ids >= 0) & (ids < copy_num))).sum(1, keepdim=True) * x
    alpha1, alpha2, v = constants
    if alpha1 is not None and alpha2 is not None and v is not None:
        alpha1, alpha2 = (each.float().view(len(v), -1) for each in (alpha1, alpha2))
        total += weighted_sum(alpha1, ids - copy_num, weights) * x
        total += weighted_sum(alpha2 * v, ids - copy_num, weights)
    return total


def _combine(
    expanded: Tensor,
    experts: Tensor,
    turns: Tensor,
    received_ends: Tensor,
    weights: Tensor,
    residual: Tensor | None,
    gamma: Tensor | None,
    tp_counts: Tensor | None,
    mask: Tensor | None,
    activation_scale: Tensor | None,
    weight_scale: Tensor | None,
    group_list: Tensor | None,
    expanded_weights: Tensor | None,
    shared_result: Tensor | None,
    elastic_info: Tensor | None,
    x: Tensor | None,
    alpha1: Tensor | None,
    alpha2: Tensor | None,
    v: Tensor | None,
    timings: Tensor | None,
    group: str,
    world_size: int,
    rank: int,
    expert_num: int,
    tp_group: str | None,
    tp_size: int,
    tp_rank: int,
    shard_type: int,
    shared_num: int,
    shared_ranks: int,
    global_batch: int,
    out_dtype: int,
    comm_quant_mode: int,
    listing: int,
    algorithm: str | None,
    eps: Float32,
    zero_num: int,
    copy_num: int,
    constant_num: int,
    normed_out: Out | None,
    rstd_out: Out | None,
    out: Out,
) -> None:
    """`turns` and `expanded_weights` spare a card work. They follow from `experts` and `weights`."""
    refuse_reserved(activation_scale=activation_scale, weight_scale=weight_scale)
    refuse_reserved(group_list=group_list, elastic_info=elastic_info)
    require_among("expert_shard_type", shard_type, (0,))
    require_among("comm_quant_mode", comm_quant_mode, (0, _RETURNS_INT8))
    require_shape("expert_scales", weights, *experts.shape)
    require(x is not None or not (copy_num or constant_num), "special experts need ori_x")
    has_constants = all(each is not None for each in (alpha1, alpha2, v))
    require(has_constants or not constant_num, "constant experts need both alphas and v")
    placement = Placement(peers(group, world_size, rank), expert_num, shared_num, shared_ranks)
    active = _active_copies(experts, mask, expert_num + zero_num + copy_num + constant_num)
    journey = Journey(placement, placement.places(experts, active))

    ends = received_ends[: placement.local * world_size].long()
    received = ends.diff(prepend=ends.new_zeros(1)).view(placement.local, world_size).t()
    count = int(received.sum())
    rows = expanded[:count].float()
    if pair := partner(tp_group, tp_size, tp_rank, placement):
        if tp_counts is None:
            raise ValueError("tensor parallelism needs tp_send_counts")
        rows += from_partner(pair, expanded[count:][: int(tp_counts[1 - pair.rank])], count)
    returned = journey.back(_through_int8(rows) if comm_quant_mode else rows, received)

    k = experts.shape[1]
    total = weighted_sum(returned, journey.row_of_copy[:, :k], weights)
    total += weighted_sum(returned, journey.row_of_copy[:, k:], None)
    if x is not None:
        ids = (experts - expert_num - zero_num).masked_fill(~active, -1)
        total += _special_experts(ids, weights, copy_num, x, (alpha1, alpha2, v))
    if shared_result is not None:
        total += shared_result.reshape(total.shape)
    if normed_out is not None:
        if residual is None or gamma is None:
            raise ValueError("the norm needs residual_x and gamma")
        require_shape("residual_x", residual, len(total), 1, total.shape[1])
        total = total[:, None] + residual
        rstd = (total.square().mean(-1, keepdim=True) + eps).rsqrt()
        store(normed_out, total * rstd * gamma)
        store_or_clear(rstd_out, rstd)
    store(out, total)


_with_norm = partial(older_version, newest=_combine, timings=None)
_without_norm = partial(
    older_version, newest=_combine, residual=None, gamma=None, eps=0, normed_out=None, rstd_out=None
)
_NO_SPECIAL_INPUTS = _NO_SPECIAL_EXPERTS | dict.fromkeys(("x", "alpha1", "alpha2", "v"))
_with_norm("aclnnMoeDistributeCombineAddRmsNormV2")
_with_norm("aclnnMoeDistributeCombineAddRmsNorm", **_NO_SPECIAL_INPUTS)
_without_norm("aclnnMoeDistributeCombineV4")
_without_norm("aclnnMoeDistributeCombineV3", timings=None)
_without_norm("aclnnMoeDistributeCombineV2", **_NO_SPECIAL_INPUTS)
_without_norm("aclnnMoeDistributeCombine", shared_result=None, algorithm=None, **_NO_SPECIAL_INPUTS)


@kernel()
def aclnnDistributeBarrierV2(
    x: Tensor, timeout: Tensor | None, elastic_info: Tensor | None, group: str, world_size: int
) -> None:
    """x only orders it after the kernel that wrote x. The group's own timeout applies."""
    refuse_reserved(elastic_info=elastic_info)
    peers(group, world_size).all_reduce(torch.zeros(1))


older_version("aclnnDistributeBarrier", aclnnDistributeBarrierV2, timeout=None, elastic_info=None)
