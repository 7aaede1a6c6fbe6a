"""Lets phase 1 try a kernel that communicates, without a word to the other ranks."""

import contextvars
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor

from .._kernel import ACLNN_KERNELS, kernel
from .._phase_one import check_call
from ..collectives.communicator import Operation, Reduction
from ..collectives.groups import Group, group_named
from ._routing import as_bytes, require

_Function = TypeVar("_Function", bound=Callable[..., Any])
_is_trial = contextvars.ContextVar("is_trial", default=False)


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


def communicating(name: str | None = None) -> Callable[[_Function], _Function]:
    """`kernel`, for a function that calls `peers`."""

    def declare(function: _Function) -> _Function:
        def check(*values: Any) -> None:
            declared = ACLNN_KERNELS[name or function.__name__]
            context = contextvars.copy_context()
            context.run(_is_trial.set, True)
            context.run(check_call, dataclasses.replace(declared, check=None), list(values), None)

        return kernel(name, check=check)(function)

    return declare


def peers(name: str, size: int | None = None, rank: int | None = None) -> Group:
    """`size` and `rank` are what the caller says of the group."""
    group = group_named(name)
    require(size in (None, group.size), f"the group has {group.size} ranks, not {size}")
    require(rank in (None, group.rank), f"this is rank {group.rank} of the group, not {rank}")
    return _SilentGroup(group._communicator) if _is_trial.get() else group


def gathered(group: Group, x: Tensor) -> Tensor:
    """Every rank's rows, of any dtype."""
    return group.all_gather(as_bytes(x)).flatten(0, 1).view(x.dtype)


def swapped(group: Group, x: Tensor, sent: list[int], expected: list[int]) -> Tensor:
    """Sends `sent[i]` rows to rank i, and joins the rows that arrive."""
    parts = as_bytes(x).split(sent)
    if _is_trial.get():
        return as_bytes(x).new_zeros(sum(expected), *x.shape[1:]).view(x.dtype)
    received = group.exchange(parts)
    counts = [len(each) for each in received]
    require(counts == expected, f"the ranks sent {counts} rows, but {expected} were expected")
    return torch.cat(received).view(x.dtype)
