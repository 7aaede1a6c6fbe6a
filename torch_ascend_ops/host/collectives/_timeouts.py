"""How long a collective may take. torch_npu keeps a group's timeout to itself, so we look it up."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist
import torch_npu

from ..._patches import catalog

# torch_npu's watchdog looks once a second, and aborts the process once the group's timeout has
# passed. Failing just before it gives the user an exception that names the rank.
_AHEAD_OF_WATCHDOG = 1.5
_NEVER = timedelta(days=7).total_seconds()


# The group whose `send` or `recv` is under way. The communicator of a pair of ranks is made
# inside that call, and has no name.
_sending_group: ContextVar[dist.ProcessGroup | None] = ContextVar("sending_group", default=None)


def _note_group(
    call: Callable[..., Any], group: dist.ProcessGroup, *args: Any, **kwargs: Any
) -> Any:
    token = _sending_group.set(group)
    try:
        return call(group, *args, **kwargs)
    finally:
        _sending_group.reset(token)


catalog.PAIR_TIMEOUTS.wrap(_note_group)


def _groups_that_may_own(name: str) -> list[dist.ProcessGroup]:
    """One, unless C++ or a backend's own method has asked for the communicator."""
    if sender := _sending_group.get():
        return [sender]
    names = dict(dist.distributed_c10d._world.pg_names)
    return [group for group in names if name == f"group_name_{names[group]}"] or list(names)


def _hccl_options(groups: list[dist.ProcessGroup]) -> list[Any]:
    npu = torch.device("npu")
    backends = (group._get_backend(npu) for group in groups if npu in group._device_types)
    # TORCH_DISTRIBUTED_DEBUG=DETAIL wraps each backend.
    inner = (getattr(backend, "wrapped_pg", backend) for backend in backends)
    hccl = torch_npu._C._distributed_c10d.ProcessGroupHCCL
    return [backend.options for backend in inner if isinstance(backend, hccl)]


def _allowed_by(options: Any) -> float:
    seconds = options._timeout.total_seconds()
    # torch_npu's "never" overflows on its way to Python.
    return seconds if seconds > 0 else _NEVER


def _hccls_own_limit() -> float:
    with contextlib.suppress(ValueError):
        if (seconds := float(os.environ.get("HCCL_EXEC_TIMEOUT", ""))) > 0:
            return seconds
    return _NEVER


def timeout_of(name: str) -> Callable[[], float]:
    """Call it as the communicator is made. The result gives seconds, which the user may change."""
    candidates = _hccl_options(_groups_that_may_own(name))
    limit = _hccls_own_limit()

    def seconds() -> float:
        # The longest, so that no call fails sooner than it would on a card.
        allowed = max(map(_allowed_by, candidates), default=dist.default_pg_timeout.total_seconds())
        return min(limit, max(allowed - _AHEAD_OF_WATCHDOG, allowed / 2))

    return seconds
