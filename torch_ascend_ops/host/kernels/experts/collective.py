"""Grouped products fused with the all-to-all that takes tokens to their experts' ranks, or back.

A list of counts has an entry for each rank, and within that for each of a rank's experts. On the
wire the rows are in that order, but the experts need them sorted by expert. A *shared* expert's
product, which needs no communication, runs alongside.
"""

from functools import partial

import torch
from torch import Tensor

from ...._cann.checks import refuse_reserved, require_among
from ...collectives.groups import Group
from ...collectives.peers import peers, swapped
from ...math.expert_product import Weight, product
from ...math.routing import inverse, store_or_clear, take_rows
from .. import Out, kernel, require, store
from .._versions import older_version
from ._expert_ranks import by_expert
from ._grouping import Experts, Listing, grouped_product, groups_of

# None, per tensor and MX. They repeat what the scales' shapes and dtypes say.
_QUANT_MODES = (0, 1, 6)


def _table(counts: list[int], ranks: Group, weight: Tensor) -> Tensor:
    require(
        len(counts) == ranks.size * len(weight) and min(counts) >= 0,
        f"{ranks.size} ranks of {len(weight)} experts need as many counts, none of them negative",
    )
    return torch.tensor(counts).view(ranks.size, -1)


def _expert_products(
    x: Tensor, x_scale: Tensor | None, weight: Tensor, scale: Tensor | None, table: Tensor
) -> Tensor:
    require(table.sum() == len(x), f"the counts add up to {table.sum()}, but x has {len(x)} rows")
    if x_scale is not None and scale is not None and scale.numel() == 1:
        x_scale, scale = x_scale.expand(len(x)), scale.expand(len(weight))
    groups = groups_of(table.sum(0), Listing.SIZES, len(weight), len(x))
    return grouped_product(x, x_scale, Experts(weight, scale=scale), groups)


def _store_shared(
    out: Tensor | None,
    operands: tuple[Tensor | None, Tensor | None, Tensor | None, Tensor | None],
    is_transposed: bool,
    *quant_modes: int,
) -> None:
    for mode in quant_modes:
        require_among("a quant mode", mode, _QUANT_MODES)
    x, weight, x_scale, scale = operands
    require((x is None) == (weight is None) == (out is None), "mm_x and mm_weight come as a pair")
    if x is not None and weight is not None:
        matrix = Weight(weight.t() if is_transposed else weight, scale=scale)
        store_or_clear(out, product(x, matrix, x_scale))


@kernel()
def aclnnAlltoAllvQuantGroupedMatMulV2(
    x: Tensor,
    weight: Tensor,
    x_scale: Tensor | None,
    scale: Tensor | None,
    send_tensor: Tensor | None,
    receive_tensor: Tensor | None,
    shared_x: Tensor | None,
    shared_weight: Tensor | None,
    shared_x_scale: Tensor | None,
    shared_scale: Tensor | None,
    x_mode: int,
    weight_mode: int,
    shared_x_mode: int,
    shared_weight_mode: int,
    group: str,
    comm_mode: str,
    world_size: int,
    send_counts: list[int],
    receive_counts: list[int],
    transposes_weight: bool,
    transposes_shared: bool,
    group_size: int,
    wants_arrived: bool,
    out: Out,
    shared_out: Out | None,
    arrived_out: Out | None,
) -> None:
    refuse_reserved(send_counts_tensor=send_tensor, recv_counts_tensor=receive_tensor)
    ranks = peers(group, world_size)
    sent, received = (_table(each, ranks, weight) for each in (send_counts, receive_counts))
    order = by_expert(received).to(x.device)

    def arrived(rows: Tensor) -> Tensor:
        return take_rows(
            swapped(ranks, rows, sent.sum(1).tolist(), received.sum(1).tolist()), order
        )

    x = arrived(x)
    x_scale = arrived(x_scale) if x_scale is not None and x_scale.dim() > 1 else x_scale
    store(
        out,
        _expert_products(x, x_scale, weight.mT if transposes_weight else weight, scale, received),
    )
    store_or_clear(arrived_out, x if wants_arrived else None)
    shared = shared_x, shared_weight, shared_x_scale, shared_scale
    _store_shared(
        shared_out,
        shared,
        transposes_shared,
        x_mode,
        weight_mode,
        shared_x_mode,
        shared_weight_mode,
    )


@kernel()
def aclnnQuantGroupedMatMulAlltoAllvV2(
    x: Tensor,
    weight: Tensor,
    x_scale: Tensor | None,
    scale: Tensor | None,
    send_tensor: Tensor | None,
    receive_tensor: Tensor | None,
    shared_x: Tensor | None,
    shared_weight: Tensor | None,
    shared_x_scale: Tensor | None,
    shared_scale: Tensor | None,
    comm_scale: Tensor | None,
    x_mode: int,
    weight_mode: int,
    shared_x_mode: int,
    shared_weight_mode: int,
    comm_quant_mode: int,
    comm_dtype: int,
    group_size: int,
    group: str,
    comm_mode: str,
    world_size: int,
    send_counts: list[int],
    receive_counts: list[int],
    transposes_weight: bool,
    transposes_shared: bool,
    out: Out,
    shared_out: Out | None,
) -> None:
    refuse_reserved(send_counts_tensor=send_tensor, recv_counts_tensor=receive_tensor)
    refuse_reserved(comm_quant_scale=comm_scale)
    require_among("comm_quant_mode", comm_quant_mode, (0,))
    modes = x_mode, weight_mode, shared_x_mode, shared_weight_mode
    _store_shared(
        shared_out,
        (shared_x, shared_weight, shared_x_scale, shared_scale),
        transposes_shared,
        *modes,
    )
    ranks = peers(group, world_size)
    sent, received = _table(send_counts, ranks, weight), _table(receive_counts, ranks, weight)
    y = _expert_products(x, x_scale, weight.mT if transposes_weight else weight, scale, sent)
    wire = y.to(out.dtype)[inverse(by_expert(sent))]
    store(out, swapped(ranks, wire, sent.sum(1).tolist(), received.sum(1).tolist()))


_unquantized = partial(
    older_version,
    x_scale=None,
    scale=None,
    shared_x_scale=None,
    shared_scale=None,
    x_mode=0,
    weight_mode=0,
    shared_x_mode=0,
    shared_weight_mode=0,
    group_size=0,
)
older_version("aclnnAlltoAllvQuantGroupedMatMul", aclnnAlltoAllvQuantGroupedMatMulV2, comm_mode="")
_unquantized("aclnnAlltoAllvGroupedMatMulV2", aclnnAlltoAllvQuantGroupedMatMulV2)
_unquantized("aclnnAlltoAllvGroupedMatMul", aclnnAlltoAllvQuantGroupedMatMulV2, comm_mode="")
older_version("aclnnQuantGroupedMatMulAlltoAllv", aclnnQuantGroupedMatMulAlltoAllvV2, comm_mode="")
_unquantized_return = partial(
    _unquantized,
    newest=aclnnQuantGroupedMatMulAlltoAllvV2,
    comm_scale=None,
    comm_quant_mode=0,
    comm_dtype=0,
)
_unquantized_return("aclnnGroupedMatMulAlltoAllvV2")
_unquantized_return("aclnnGroupedMatMulAlltoAllv", comm_mode="")
