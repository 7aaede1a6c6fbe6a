"""Lets phase 1 try a kernel that communicates, without a word to the other ranks."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..._cann.checks import require
from ..dispatch.trial import is_trial
from ..math.outputs import as_bytes
from .communicator import Operation, Reduction
from .groups import Group, group_named


class _SilentGroup(Group):
    """It sends nothing, and receives zeros."""

    def _run(
        self,
        operation: Operation,
        sends: Sequence[Tensor],
        receives: Sequence[Tensor],
        reduction: Reduction | None = None,
    ) -> None:
        for each in receives:
            each.zero_()


def peers(name: str, size: int | None = None, rank: int | None = None) -> Group:
    """`size` and `rank` are what the caller says of the group."""
    group = group_named(name)
    require(size in (None, group.size), f"the group has {group.size} ranks, not {size}")
    require(rank in (None, group.rank), f"this is rank {group.rank} of the group, not {rank}")
    return _SilentGroup(group._communicator) if is_trial.get() else group


def gathered(group: Group, x: Tensor) -> Tensor:
    """Every rank's rows, of any dtype."""
    return group.all_gather(as_bytes(x)).flatten(0, 1).view(x.dtype)


def swapped(group: Group, x: Tensor, sent: list[int], expected: list[int]) -> Tensor:
    """Sends `sent[i]` rows to rank i, and joins the rows that arrive."""
    parts = as_bytes(x).split(sent)
    if is_trial.get():
        return as_bytes(x).new_zeros(sum(expected), *x.shape[1:]).view(x.dtype)
    received = group.exchange(parts)
    counts = [len(each) for each in received]
    require(counts == expected, f"the ranks sent {counts} rows, but {expected} were expected")
    return torch.cat(received).view(x.dtype)
