"""Routing: sorts the tokens' copies by expert, and adds the experts' results up again."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from ...._cann.checks import refuse_reserved, require_among, require_shape
from ...math.microscaling import ScaleAlgorithm
from ...math.quantization import store_per_token, store_quantized
from ...math.routing import (
    as_bytes,
    histogram,
    inverse,
    positions,
    require_values,
    store_leading,
    store_or_clear,
    take_rows,
    weighted_sum,
)
from ...math.token_quantizers import (
    LEAST_MAXIMUM,
    store_mx_rows,
    store_paired_wide_blocks,
    store_wide_blocks_by_powers,
)
from .. import Out, kernel, require, store
from .._versions import older_version

_PLAIN, _STATIC, _HIFLOAT8_CAST, _HIFLOAT8_STATIC = -1, 0, 6, 7
# Per token, to int8 and to int4. Only these multiply by a smoothing scale first.
_SMOOTHED = (1, 13)
_mx_float8 = partial(store_mx_rows, algorithm=ScaleAlgorithm.CEIL_FLOAT8)
# By quant_mode. Two modes that share a function differ only in the output's dtype.
_QUANTIZERS: dict[int, Callable[[Tensor, Tensor], Tensor]] = {
    **dict.fromkeys((*_SMOOTHED, 8), lambda out, x: store_per_token(out, x.float())),
    **dict.fromkeys((2, 3), _mx_float8),
    **dict.fromkeys((16, 17), partial(_mx_float8, least=LEAST_MAXIMUM)),
    9: partial(store_mx_rows, algorithm=ScaleAlgorithm.FLOOR),
    **dict.fromkeys((11, 12), store_paired_wide_blocks),
    **dict.fromkeys((4, 5), store_wide_blocks_by_powers),
    **dict.fromkeys((14, 15), partial(store_wide_blocks_by_powers, least=LEAST_MAXIMUM)),
}
_QUANT_MODES = sorted({_PLAIN, _STATIC, _HIFLOAT8_CAST, _HIFLOAT8_STATIC, *_QUANTIZERS})


class _Tally(enum.IntEnum):
    """How the number of each expert's tokens is reported."""

    RUNNING = 0
    EACH = 1
    PAIRS = 2


@dataclass(frozen=True)
class _Route:
    """Where the copies go. -1 stands for a dropped copy, or for a row that holds none."""

    sorted_copies: Tensor
    row_of_copy: Tensor
    token_of_row: Tensor
    # Counted from the first expert of the active range.
    expert_of_row: Tensor
    counts: Tensor


def _route(
    x: Tensor, experts: Tensor, active: range, most: int, capacity: int, pads: int
) -> _Route:
    require_among("drop_pad_mode", pads, (0, 1))
    require(len(experts) == len(x), f"there are {len(x)} tokens, but experts for {len(experts)}")
    k = experts.numel() // max(len(x), 1)
    ids = experts.flatten().long() - active.start
    ids, copies = ids.masked_fill(ids < 0, torch.iinfo(torch.int32).max).sort(stable=True)
    counts = histogram(ids, len(active))
    # The older versions need no number of experts unless they count tokens.
    is_kept = ids < (len(active) or torch.iinfo(torch.int32).max)
    rows = positions(ids)
    row_count = min(most, len(ids)) if most > 0 else len(ids)
    if pads:
        require(active and capacity > 0, "padding needs a positive expert_num and expert_capacity")
        place = rows - torch.searchsorted(ids, ids)
        is_kept &= place < capacity
        rows, row_count = ids * capacity + place, len(active) * capacity
    slots = rows.masked_fill(~is_kept, row_count).clamp(max=row_count)
    token, expert = (
        ids.new_full([row_count + 1], -1).scatter_(0, slots, each)[:row_count]
        for each in (copies // max(k, 1), ids)
    )
    return _Route(copies, rows.masked_fill(~is_kept, -1)[inverse(copies)], token, expert, counts)


def _store_tokens(
    out: Tensor,
    scale_out: Tensor | None,
    x: Tensor,
    route: _Route,
    mode: int,
    scale: Tensor | None = None,
    offset: Tensor | None = None,
) -> None:
    require_among("quant_mode", mode, _QUANT_MODES)
    rows, scales = take_rows(x, route.token_of_row), None
    out = out.view(-1, out.shape[-1]) if out.dim() == 3 else out
    if mode == _PLAIN:
        store_or_clear(out, rows)
        if scale is not None:
            require(len(scale) == len(x), f"there are {len(scale)} scales for {len(x)} tokens")
            scales = take_rows(scale, route.token_of_row)
    elif mode == _HIFLOAT8_CAST:
        store_quantized(out, rows.float())
    elif mode in (_STATIC, _HIFLOAT8_STATIC):
        if scale is None or (offset is None and mode == _STATIC):
            raise ValueError("static quantisation needs a scale, and for int8 an offset")
        require_shape("scale", scale, 1)
        values = rows.float() * scale + (offset if offset is not None and mode == _STATIC else 0)
        store_quantized(out, values.masked_fill_(route.token_of_row[:, None] < 0, 0))
    else:
        if scale is not None and mode in _SMOOTHED:
            require_among("the number of smoothing scales", len(scale), {1, len(route.counts)})
            rows = rows * (scale if len(scale) == 1 else take_rows(scale, route.expert_of_row))
        scales = _QUANTIZERS[mode](out, rows)
    if scales is not None and scale_out is not None:
        scales = as_bytes(scales).reshape(scale_out.shape).view(scales.dtype)
    store_or_clear(scale_out, scales)


@kernel()
def aclnnMoeInitRouting(
    x: Tensor, rows: Tensor, experts: Tensor, active_num: int
) -> tuple[Tensor, Tensor, Tensor]:
    """`rows` numbers the copies, usually down each column as the gating kernel does."""
    require_shape("row_idx", rows, len(x), experts.shape[1])
    sorted_experts, order = experts.flatten().sort(stable=True)
    sources = rows.flatten()[order]
    kept = sources[: min(active_num, len(x)) * experts.shape[1]]
    return take_rows(x, kept % max(len(x), 1)), inverse(sources), sorted_experts


@kernel()
def aclnnMoeInitRoutingQuantV2(
    x: Tensor,
    experts: Tensor,
    scale: Tensor | None,
    offset: Tensor | None,
    active_num: int,
    capacity: int,
    expert_num: int,
    pads: int,
    count_mode: int,
    wants_before_capacity: bool,
    quant_mode: int,
    expanded: Out,
    rows_out: Out,
    counts_out: Out | None,
    before_capacity_out: Out | None,
    scale_out: Out | None,
) -> None:
    require_among("quant_mode", quant_mode, (0, 1) if expanded.dtype == torch.int8 else (_PLAIN,))
    require_among("the mode of counting", count_mode, range(3))
    route = _route(x, experts, range(expert_num), active_num, capacity, pads)
    _store_tokens(expanded, scale_out, x, route, quant_mode, scale, offset)
    store(rows_out, route.row_of_copy)
    counts = route.counts.cumsum(0) if count_mode == 1 else route.counts
    store_or_clear(counts_out, counts if count_mode and not pads else None)
    store_or_clear(before_capacity_out, route.counts if wants_before_capacity else None)


older_version(
    "aclnnMoeInitRoutingV2",
    aclnnMoeInitRoutingQuantV2,
    scale=None,
    offset=None,
    quant_mode=_PLAIN,
    scale_out=None,
)


@kernel()
def aclnnMoeInitRoutingV3(
    x: Tensor,
    experts: Tensor,
    scale: Tensor | None,
    offset: Tensor | None,
    active_num: int,
    capacity: int,
    expert_num: int,
    pads: int,
    tally: int,
    wants_counts: bool,
    quant_mode: int,
    expert_range: list[int] | None,
    scatters: int,
    expanded: Out,
    rows_out: Out,
    counts_out: Out | None,
    scale_out: Out | None,
) -> None:
    require_among("expert_tokens_num_type", tally, range(len(_Tally)))
    require_among("row_idx_type", scatters, (0,) if pads else (0, 1))
    first, end = expert_range or (0, expert_num)
    require(
        0 <= first < end <= (expert_num if expert_num > 0 else end),
        f"the active experts, {first} to {end}, are not among the {expert_num} of expert_num",
    )
    route = _route(x, experts, range(first, end), active_num, capacity, pads)
    _store_tokens(expanded, scale_out, x, route, quant_mode, scale, offset)
    store(rows_out, route.sorted_copies if scatters else route.row_of_copy)
    counts = route.counts
    if wants_counts and tally == _Tally.PAIRS and counts_out is not None:
        pairs = torch.stack([positions(counts) + first, counts], 1) * (counts > 0)[:, None]
        store_leading(counts_out, pairs[(counts == 0).argsort(stable=True)])
    else:
        is_running = tally == _Tally.RUNNING and not pads
        counts = counts.cumsum(0) if is_running else counts
        store_or_clear(counts_out, counts if wants_counts else None)


@kernel()
def aclnnMoeComputeExpertTokens(sorted_experts: Tensor, expert_num: int) -> Tensor:
    return histogram(sorted_experts, expert_num).cumsum(0)


@kernel()
def aclnnMoeReRouting(
    tokens: Tensor,
    counts: Tensor,
    scales: Tensor | None,
    tally: int,
    scatters: int,
    tokens_out: Out,
    scales_out: Out | None,
    order_out: Out,
    counts_out: Out,
) -> None:
    """Reorders tokens that are sorted by rank and then by expert, so that the expert comes first."""
    require_among("expert_token_num_type", tally, (0, 1))
    require_among("idx_type", scatters, (0, 1))
    require_values(counts.sum() <= len(tokens), f"the counts exceed the {len(tokens)} tokens")
    expert_num = counts.shape[1]
    cell = torch.searchsorted(counts.flatten().cumsum(0), positions(tokens), right=True)
    order = (cell % expert_num).masked_fill(cell == counts.numel(), expert_num).argsort(stable=True)
    store_or_clear(tokens_out, take_rows(tokens, order))
    store_or_clear(scales_out, None if scales is None else take_rows(scales, order))
    store(order_out, inverse(order) if scatters else order)
    store(counts_out, counts.sum(0) if tally == _Tally.EACH else counts.sum(0).cumsum(0))


@kernel()
def aclnnMoeFinalizeRoutingV4(
    expanded: Tensor,
    rows: Tensor,
    skip1: Tensor | None,
    skip2: Tensor | None,
    bias: Tensor | None,
    weights: Tensor | None,
    experts: Tensor | None,
    x: Tensor | None,
    alpha1: Tensor | None,
    alpha2: Tensor | None,
    v: Tensor | None,
    mode: int,
    zero_experts: list[int] | None,
    copy_experts: list[int] | None,
    constant_experts: list[int] | None,
    k: int,
) -> Tensor:
    """Modes 0 and 1 list every token's first copy first, and 2 and 3 a token's copies together."""
    # torch_npu passes none of these, and no source says what they do.
    refuse_reserved(x=x, alpha1=alpha1, alpha2=alpha2, v=v, zero_experts=zero_experts)
    refuse_reserved(copy_experts=copy_experts, constant_experts=constant_experts)
    require_among("drop_pad_mode", mode, range(4))
    k = max(k, 1) if weights is None else weights.shape[1]
    require(len(rows) % k == 0, f"{len(rows)} rows are not {k} for each token")
    tokens = len(rows) // k
    rows = rows.reshape(tokens, k) if mode >= 2 else rows.reshape(k, tokens).t()
    total = weighted_sum(expanded.flatten(0, -2), rows, weights)
    if bias is not None:
        if experts is None:
            raise ValueError("a bias needs the experts of each token")
        total += weighted_sum(bias, experts, weights)
    for skip in (skip1, skip2):
        require_shape("a skip connection", skip, *total.shape)
        total += 0 if skip is None else skip
    return total


older_version(
    "aclnnMoeFinalizeRoutingV2",
    aclnnMoeFinalizeRoutingV4,
    x=None,
    alpha1=None,
    alpha2=None,
    v=None,
    zero_experts=None,
    copy_experts=None,
    constant_experts=None,
    k=1,
)


@kernel()
def aclnnMoeFinalizeRouting(
    expanded: Tensor,
    skip1: Tensor,
    skip2: Tensor | None,
    bias: Tensor,
    weights: Tensor,
    rows: Tensor,
    experts: Tensor,
) -> Tensor:
    tensors = expanded, rows, skip1, skip2, bias, weights, experts
    return aclnnMoeFinalizeRoutingV4(*tensors, None, None, None, None, 0, None, None, None, 1)
