"""Takes rows to the ranks that hold their experts, and back."""

import torch
from torch import Tensor

from ...._cann.operators.experts.distribute import Distributed
from ...collectives.groups import Group
from ...collectives.peers import peers, swapped
from ._copies import histogram, inverse, positions, require_values, take_rows


def by_expert(counts: Tensor) -> Tensor:
    """The order that sorts rows by expert, from how many there are of each rank and expert."""
    experts = torch.arange(counts.shape[1]).repeat(len(counts)).repeat_interleave(counts.flatten())
    return experts.argsort(stable=True)


def to_experts(ranks: Group, rows: Tensor, sent: Tensor, received: Tensor) -> Tensor:
    """What arrives, sorted by expert and then by rank. On the wire, the rank comes first."""
    arrived = swapped(ranks, rows, sent.sum(1).tolist(), received.sum(1).tolist())
    return take_rows(arrived, by_expert(received).to(rows.device))


def from_experts(ranks: Group, rows: Tensor, sent: Tensor, received: Tensor) -> Tensor:
    wire = rows[inverse(by_expert(sent))]
    return swapped(ranks, wire, sent.sum(1).tolist(), received.sum(1).tolist())


def from_partner(pair: Group, rows: Tensor, count: int) -> Tensor:
    """Sends it these rows, and gets `count` of its own."""
    sent, expected = ([each, 0] if pair.rank else [0, each] for each in (len(rows), count))
    return swapped(pair, rows, sent, expected)


def _active_copies(call: Distributed) -> Tensor:
    experts, mask = call.experts, call.mask
    if mask is None:
        mask = torch.ones_like(experts, dtype=torch.bool)
    elif mask.dim() == 1:
        require_values(mask[:-1] | ~mask[1:], "the active tokens must come before the others")
        mask = mask[:, None].expand(experts.shape)
    count = call.expert_num + call.zero_num + call.copy_num + call.constant_num
    is_known = (experts >= 0) & (experts < count)
    require_values(is_known | ~mask, f"an expert id is negative, or not below {count}")
    return mask


def _places(call: Distributed, is_active: Tensor) -> Tensor:
    """For each token, those of its k experts and then of the shared ones. -1 is not sent."""
    routed = call.experts.long() + call.shared_ranks * call.per_rank
    routed = routed.masked_fill(~is_active | (call.experts >= call.expert_num), -1)
    if not call.shared_ranks:
        return routed
    replicas = call.shared_ranks // call.shared_num
    holders = positions(routed, call.shared_num) * replicas + call.rank % replicas
    shared = torch.where(is_active.any(1, keepdim=True), holders * call.per_rank, -1)
    return torch.cat([routed, shared], 1)


class Journey:
    """Of this rank's copies. They travel sorted by place, and then by token."""

    def __init__(self, call: Distributed) -> None:
        self.ranks = peers(call.group, call.world_size, call.rank)
        # With tensor parallelism, two ranks hold halves of an expert, and both need all its tokens.
        self.pair = peers(call.tp_group or "", 2, call.tp_rank) if call.tp_size == 2 else None
        self.is_active = _active_copies(call)
        places, count = _places(call, self.is_active), call.world_size * call.per_rank
        flat = places.flatten()
        self.sent = histogram(flat, count).view(call.world_size, -1)
        sorted_places, order = flat.masked_fill(flat < 0, count).sort(stable=True)
        self.copies = order[: int(self.sent.sum())]
        self.tokens = self.copies // places.shape[1]
        self.row_of_copy = inverse(order).masked_fill(flat < 0, -1).view(places.shape)
        before = torch.searchsorted(sorted_places, flat).view(places.shape)
        self.turn_of_copy = (self.row_of_copy - before).clamp(min=0)
