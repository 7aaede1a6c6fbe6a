"""This process's communicators. kernels/host/bridge/transport.cpp calls the functions at the end."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Callable, Sequence

import torch
import torch_npu

from ..._common.torch_internals import hidden_from_dynamo
from .. import _bridge
from .._dispatch import plain_torch
from . import _meeting
from ._gloo import GlooCommunicator
from ._meeting import Meeting
from .communicator import Collective, CollectiveError, Communicator, Operation, Part, Reduction

# The key by which C++ knows a communicator, then its name, this process's rank, and its size.
Membership = tuple[int, str, int, int]
# A peer, the memory, and the name of its dtype.
RawPart = tuple[int, memoryview, str]

# Takes the name, the rank, the size and the meeting. Another kind of communicator may replace it.
make_communicator: Callable[[str, int, int, Meeting], Communicator] = GlooCommunicator

_keys = itertools.count()
_live: dict[int, tuple[Communicator, Meeting]] = {}
# The process that has made a communicator. A forked child must leave its parent's alone.
_owner: int | None = None


def named(name: str) -> Communicator:
    """For a kernel that is given the name that `get_hccl_comm_name` returned."""
    for communicator, _ in reversed(list(_live.values())):
        if communicator.name == name:
            return communicator
    raise ValueError(f"there is no HCCL communicator named {name!r}")


def finish_at_exit() -> None:
    """No stream's thread may be in Python as it ends, and the other ranks may need what is pending."""
    if _owner != os.getpid():
        return
    has_crashed = hasattr(sys, "last_value")
    try:
        if not has_crashed:
            _bridge.wait_for_all_streams()
    finally:
        for key in list(_live):
            leave(key)
        _bridge.wait_for_all_streams()
    if not has_crashed:
        _fail_on_unseen_fault()


def _fail_on_unseen_fault() -> None:
    """torch_npu would only warn, and an exception here does not change the exit status."""
    try:
        torch_npu.npu.synchronize()
    except RuntimeError as error:
        sys.stdout.flush()
        print(f"torch_ascend_ops: found at exit: {error}", file=sys.stderr, flush=True)
        os._exit(1)


def _add(name: str, rank: int, size: int, meeting: Meeting) -> Membership:
    global _owner
    _owner, key, name = os.getpid(), next(_keys), name or meeting.topic
    _live[key] = make_communicator(name, rank, size, meeting), meeting
    return key, name, rank, size


def _parts(raw: Sequence[RawPart]) -> list[Part]:
    def view(memory: memoryview, dtype: torch.dtype) -> torch.Tensor:
        return torch.frombuffer(memory, dtype=dtype) if memory else torch.empty(0, dtype=dtype)

    return [Part(peer, view(memory, getattr(torch, dtype))) for peer, memory, dtype in raw]


@hidden_from_dynamo
def root_info() -> str:
    return _meeting.new_root_info()


@hidden_from_dynamo
def join(root_info: str, name: str, rank: int, size: int) -> Membership:
    return _add(name, rank, size, _meeting.at_root(root_info, size))


@hidden_from_dynamo
def join_table(path: str, name: str, rank: int) -> Membership:
    size = _meeting.ranks_in_table(path)
    if rank >= size:
        raise ValueError(f"{path} has {size} ranks, and so no rank {rank}")
    return _add(name, rank, size, _meeting.at_jobs_store())


@hidden_from_dynamo
def split(parent: int, number: int, members: list[int], name: str, rank: int) -> Membership:
    # torch_npu gives one number to the same pair of ranks in different groups.
    return _add(name, rank, len(members), _live[parent][1].within(f"{number}/{name}/{members}"))


@hidden_from_dynamo
def run(
    key: int,
    function: str,
    sends: Sequence[RawPart],
    receives: Sequence[RawPart],
    reduction: str | None,
    root: int | None,
    age: float,
) -> None:
    if not (entry := _live.get(key)):
        raise CollectiveError("the group has been destroyed")
    combining = Reduction(reduction) if reduction else None
    with plain_torch():
        collective = Collective(
            Operation(function), _parts(sends), _parts(receives), combining, root
        )
        entry[0].run(collective, age)


@hidden_from_dynamo
def leave(key: int) -> None:
    if entry := _live.pop(key, None):
        with plain_torch():
            entry[0].close()
