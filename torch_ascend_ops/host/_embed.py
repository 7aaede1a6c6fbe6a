"""Connects the host runtime to Python when the device is first used."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import warnings

import torch
import torch_npu

from .. import _trace
from .._dtypes import ACL_DTYPES
from .._torch_internals import torch_symbol
from . import _bridge, _dispatch

_LOG_ERRORS_ONLY = 2


@functools.cache
def first_use() -> None:
    print(
        "torch_ascend_ops: the npu device is emulated on the CPU by the host runtime "
        "(TORCH_ASCEND_OPS_RUNTIME=off hides it).",
        file=sys.stderr,
    )
    _bridge.install(
        _dispatch, torch._C._from_dlpack, ACL_DTYPES, torch_symbol("torch_parallel_for")
    )
    _trace.add_runtime_source(_bridge.set_observer)
    torch_npu.npu._lazy_call(_spend_irrelevant_warnings)
    if os.environ.get("TASK_QUEUE_ENABLE") != "0":
        torch_npu.npu._lazy_call(_let_the_queue_run_python)


def _spend_irrelevant_warnings() -> None:
    """torch_npu warns once about padding and once about formats, on any first copy to the device."""
    log_level = ctypes.c_int.from_address(torch_symbol("FLAGS_caffe2_log_level"))
    previous, log_level.value = log_level.value, _LOG_ERRORS_ONLY
    try:
        with _dispatch.plain_torch(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.empty(1).to("npu")
    finally:
        log_level.value = previous
    torch_npu._C._npu_emptyCache()
    torch_npu.npu.reset_peak_memory_stats()
    torch_npu.npu.reset_accumulated_memory_stats()


def _let_the_queue_run_python() -> None:
    """Make torch_npu release the GIL while it waits for its queue, where Python kernels run.

    It does so once it has tried any aclop operator, since CANN compiles those in Python.
    """
    with (
        _dispatch.plain_torch(),
        torch_npu.npu.stream(torch_npu.npu.SyncLaunchStream()),
        # The attempt is what counts, and boxes of this shape are refused.
        contextlib.suppress(RuntimeError),
    ):
        boxes = torch.empty(1, 1, device="npu")
        torch.ops.npu.npu_diou(boxes, boxes)
