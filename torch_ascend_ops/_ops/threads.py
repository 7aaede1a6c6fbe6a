"""Shares a batch among torch's threads, which act as the caller would, on its stream.

Threads of our own would compete for the cores with torch's, which spin for a while after each
operator. A batch's time would then depend on what ran before it.
"""

from __future__ import annotations

import collections
import contextlib
import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_int32, c_int64, c_void_p

import torch

from .._common.torch_internals import thread_pool

_Range = ctypes.CFUNCTYPE(None, c_int64, c_int64, c_void_p)
# torch_parallel_for: begin, end, grain, callback and its context.
_ParallelFor = ctypes.CFUNCTYPE(c_int32, c_int64, c_int64, c_int64, _Range, c_void_p)


def for_each(work: Callable[[int], None], items: Sequence[int], device: torch.device) -> None:
    """Starts the items in order, on `torch.get_num_threads()` threads, and none after a failure."""
    count = min(len(items), torch.get_num_threads())
    if count < 2 or not thread_pool():
        for item in items:
            work(item)
        return
    pending, faults = iter(items), list[BaseException]()
    is_inference, stream = torch.is_inference_mode_enabled(), None
    if device.type == "npu":
        npu = torch.get_device_module(device)
        # torch_npu sets a device's streams up only while it is current.
        with npu.device(device):
            stream = npu.current_stream()

    def take(begin: int, _end: int, _context: object) -> None:
        try:
            # The first range runs on the caller's own thread.
            if begin and stream is not None:
                npu.set_device(device)
                npu.set_stream(stream)
            with torch.inference_mode(is_inference) if begin else contextlib.nullcontext():
                for item in pending:
                    work(item)
        except BaseException as fault:
            faults.append(fault)
            collections.deque(pending, maxlen=0)

    if _ParallelFor(thread_pool())(0, count, 1, _Range(take), None):
        raise RuntimeError("torch's thread pool failed")
    if faults:
        raise faults[0]
