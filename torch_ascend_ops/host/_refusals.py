"""Refuses, at their first call, the features of a card that the host runtime does not emulate.

The C interface refuses them too, but too late: HCCL first waits for the other ranks, a failed
capture leaves its stream current, and the profiler only logs its errors.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

import torch
import torch_npu

from _torch_ascend_ops_boot import after_import


def _refusal(feature: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(
            f"{feature} needs an Ascend card: torch_ascend_ops' host runtime does not emulate it. "
            + remedy
        )

    return refuse


_refuse_hccl = _refusal("The hccl backend", "Use one process, or gloo with CPU tensors.")
_refuse_capture = _refusal("NPU graph capture", "Call the code directly.")
_refuse_profiler = _refusal(
    "torch_npu.profiler", "Use torch.profiler, or `torch-ascend-ops run` to list the kernels."
)


def _guard_process_groups() -> None:
    c10d = torch.distributed.distributed_c10d
    initialize = c10d.init_process_group

    @functools.wraps(initialize)
    def init_process_group(backend: str | None = None, *args: Any, **kwargs: Any) -> None:
        if "hccl" in str(backend).lower():
            _refuse_hccl()
        initialize(backend, *args, **kwargs)

    for module in (torch.distributed, c10d):
        vars(module)["init_process_group"] = init_process_group
    # For new_group, and for the default backend, which torch picks only after the rendezvous.
    plugins = c10d.Backend._plugins
    plugins["HCCL"] = plugins["HCCL"]._replace(creator_fn=_refuse_hccl)


def _guard_profiler(module: ModuleType) -> None:
    module.profile.__new__ = _refuse_profiler


def install() -> None:
    _guard_process_groups()
    torch_npu.npu.graph.__enter__ = _refuse_capture
    torch_npu.npu.NPUGraph.capture_begin = _refuse_capture
    after_import("torch_npu.profiler.profiler", _guard_profiler)
