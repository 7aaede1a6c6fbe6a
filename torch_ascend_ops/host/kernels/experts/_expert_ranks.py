"""Takes rows to the ranks that hold their experts, and back.

The first ranks may hold *shared* experts, which every token visits, each on an equal number of
ranks. The other ranks divide the routed experts in order. A *place* is one expert on one rank.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from ...._cann.checks import require_among
from ...collectives.groups import Group
from ...collectives.peers import peers, swapped
from ...math.routing import histogram, inverse, positions, take_rows
from .. import require


@dataclass(frozen=True)
class Placement:
    ranks: Group
    routed: int
    shared: int
    shared_ranks: int

    def __post_init__(self) -> None:
        holders = self.ranks.size - self.shared_ranks
        require(
            0 < holders <= min(self.routed, self.ranks.size) and self.routed % holders == 0,
            f"{self.routed} experts cannot be divided among {holders} ranks",
        )
        require(
            not self.shared_ranks or (self.shared > 0 and self.shared_ranks % self.shared == 0),
            f"{self.shared} shared experts cannot divide {self.shared_ranks} ranks",
        )

    @property
    def per_rank(self) -> int:
        """Every rank is given this many places, although one with a shared expert uses only one."""
        return self.routed // (self.ranks.size - self.shared_ranks)

    @property
    def local(self) -> int:
        return 1 if self.ranks.rank < self.shared_ranks else self.per_rank

    def places(self, experts: Tensor, is_active: Tensor) -> Tensor:
        """For each token, those of its k experts and then of the shared ones. -1 is not sent."""
        routed = experts.long() + self.shared_ranks * self.per_rank
        routed = routed.masked_fill(~is_active | (experts >= self.routed), -1)
        if not self.shared_ranks:
            return routed
        replicas = self.shared_ranks // self.shared
        holders = positions(experts, self.shared) * replicas + self.ranks.rank % replicas
        shared = torch.where(is_active.any(1, keepdim=True), holders * self.per_rank, -1)
        return torch.cat([routed, shared], 1)


class Journey:
    """Of this rank's copies. They travel sorted by place, and then by token."""

    def __init__(self, placement: Placement, places: Tensor) -> None:
        self._placement = placement
        count = placement.ranks.size * placement.per_rank
        flat = places.flatten()
        self.sent = histogram(flat, count).view(placement.ranks.size, -1)
        sorted_places, order = flat.masked_fill(flat < 0, count).sort(stable=True)
        self.copies = order[: int(self.sent.sum())]
        self.row_of_copy = inverse(order).masked_fill(flat < 0, -1).view(places.shape)
        before = torch.searchsorted(sorted_places, flat).view(places.shape)
        self.turn_of_copy = (self.row_of_copy - before).clamp(min=0)

    def announce(self) -> Tensor:
        """The number of rows that will arrive, by rank and local expert."""
        return self._placement.ranks.all_to_all(self.sent)[:, : self._placement.local]

    def out(self, rows: Tensor, received: Tensor) -> Tensor:
        """What arrives, sorted by expert and then by rank."""
        counts = self.sent.sum(1).tolist(), received.sum(1).tolist()
        return take_rows(swapped(self._placement.ranks, rows, *counts), by_expert(received))

    def back(self, rows: Tensor, received: Tensor) -> Tensor:
        counts = received.sum(1).tolist(), self.sent.sum(1).tolist()
        return swapped(self._placement.ranks, rows[inverse(by_expert(received))], *counts)


def by_expert(counts: Tensor) -> Tensor:
    """The order that sorts rows by expert, from how many there are of each rank and expert."""
    experts = torch.arange(counts.shape[1]).repeat(len(counts)).repeat_interleave(counts.flatten())
    return experts.argsort(stable=True)


def partner(name: str | None, size: int, rank: int, placement: Placement) -> Group | None:
    """With tensor parallelism, two ranks hold halves of an expert, and both need all its tokens."""
    require_among("tp_world_size", size, (0, 1, 2))
    if size < 2:
        return None
    require(placement.per_rank == 1, "with tensor parallelism, a rank holds only one expert")
    return peers(name or "", size, rank)


def from_partner(pair: Group, rows: Tensor, count: int) -> Tensor:
    """Sends it these rows, and gets `count` of its own."""
    sent, expected = ([each, 0] if pair.rank else [0, each] for each in (len(rows), count))
    return swapped(pair, rows, sent, expected)
