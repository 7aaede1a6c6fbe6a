"""Finishes the device's work as the process ends, and fails it if some of that work has failed.

torch_npu would only warn of such a fault. See Note [Late faults] in kernels/host/runtime/streams.
"""

from __future__ import annotations

import multiprocessing
import multiprocessing.util
import os
import sys

import torch
import torch_npu
from torch_npu.npu._recovery import WATCHDOG_STATUS_STOP

from .. import _bridge
from ..collectives import registry

# After the report of `run`.
_LAST = -1000
# What went wrong in the work that was finished here.
late_faults: list[str] = []


def _faults() -> list[RuntimeError]:
    """Waits for the task queue and the streams of each device that is in use."""
    faults = []
    for device in _bridge.active_devices():
        try:
            torch_npu.npu.synchronize(device)
        except RuntimeError as error:
            faults.append(error)
    return faults


def _pause_watchdogs() -> None:
    """If `destroy_process_group` has raised, torch_npu never joins that group's watchdog thread.

    It would wake while the process ends, and crash on data that has been destroyed.
    """
    npu = torch.device("npu")
    for group in torch.distributed.distributed_c10d._world.pg_map:
        backend = group._get_backend(npu) if npu in group._device_types else None
        if isinstance(backend, torch_npu._C._distributed_c10d.ProcessGroupHCCL):
            backend.set_watchdog_status(WATCHDOG_STATUS_STOP)


def _finish_and_report(*, has_crashed: bool) -> bool:
    # A forked child must leave its parent's work alone.
    if not torch_npu.npu.is_initialized():
        return False
    try:
        # The other ranks may need what is pending.
        faults = [] if has_crashed else _faults()
    finally:
        # No stream's thread may be in Python as it ends.
        registry.leave_all()
        _bridge.wait_for_all_streams()
        _pause_watchdogs()
    if has_crashed:
        # The calls that we have just ended are no news, and torch_npu would warn of them.
        _faults()
    for fault in faults:
        print(f"torch_ascend_ops: found at exit: {fault}", file=sys.stderr, flush=True)
        late_faults.append(str(fault).strip().splitlines()[-1])
    return bool(faults)


def finish() -> None:
    if _finish_and_report(has_crashed=hasattr(sys, "last_value")):
        _bridge.fail_at_exit()


def _finish_forked_worker() -> None:
    is_leaving = sys.exc_info()[0] in (None, SystemExit)
    if _finish_and_report(has_crashed=not is_leaving):
        sys.stdout.flush()
        os._exit(1)


def cover_forked_worker() -> None:
    """multiprocessing ends a process that it has forked without running exit handlers."""
    if multiprocessing.parent_process() and multiprocessing.get_start_method() != "spawn":
        multiprocessing.util.Finalize(None, _finish_forked_worker, exitpriority=_LAST)
