"""How long a collective may take. torch_npu keeps a group's timeout to itself, so we look it up."""

from __future__ import annotations

import contextlib
import os
import sys
import traceback
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

# torch_npu's watchdog looks once a second, and aborts the process once the group's timeout has
# passed. Failing just before it gives the user an exception that names the rank.
_AHEAD_OF_WATCHDOG = 1.5
_NEVER = timedelta(days=7).total_seconds()


def _options_of(group: dist.ProcessGroup) -> Any:
    with contextlib.suppress(RuntimeError):
        return getattr(group._get_backend(torch.device("npu")), "options", None)
    return None


def _group_served_by(name: str) -> dist.ProcessGroup | None:
    for group, group_name in list(dist.distributed_c10d._world.pg_names.items()):
        if name == f"group_name_{group_name}":
            return group
    # The communicator of a pair of ranks has no name, and is made inside `isend` or `irecv`.
    for frame, _ in traceback.walk_stack(sys._getframe()):
        is_torchs = frame.f_globals is vars(dist.distributed_c10d)
        if is_torchs and isinstance(given := frame.f_locals.get("group"), dist.ProcessGroup):
            return given
    return dist.group.WORLD


def _hccls_own_limit() -> float:
    with contextlib.suppress(ValueError):
        if (seconds := float(os.environ.get("HCCL_EXEC_TIMEOUT", ""))) > 0:
            return seconds
    return _NEVER


def timeout_of(name: str) -> Callable[[], float]:
    """Call it as the communicator is made. The result gives seconds, which the user may change."""
    group = _group_served_by(name)
    options = _options_of(group) if group else None
    limit = _hccls_own_limit()

    def seconds() -> float:
        allowed = getattr(options, "_timeout", dist.default_pg_timeout).total_seconds()
        # torch_npu's "never" overflows on its way to Python.
        allowed = allowed if allowed > 0 else _NEVER
        return min(limit, max(allowed - _AHEAD_OF_WATCHDOG, allowed / 2))

    return seconds
