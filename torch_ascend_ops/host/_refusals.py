"""Refuses, at their first call, the features of a card that the host runtime does not emulate.

The C interface refuses them too, but too late: a failed capture leaves its stream current, and the
profiler only logs its errors.
"""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

import torch_npu

from _torch_ascend_ops_boot import after_import


def _refusal(feature: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(
            f"{feature} needs an Ascend card: torch_ascend_ops' host runtime does not emulate it. "
            + remedy
        )

    return refuse


_refuse_capture = _refusal("NPU graph capture", "Call the code directly.")
_refuse_profiler = _refusal(
    "torch_npu.profiler", "Use torch.profiler, or `torch-ascend-ops run` to list the kernels."
)


def _guard_profiler(module: ModuleType) -> None:
    module.profile.__new__ = _refuse_profiler


def install() -> None:
    torch_npu.npu.graph.__enter__ = _refuse_capture
    torch_npu.npu.NPUGraph.capture_begin = _refuse_capture
    after_import("torch_npu.profiler.profiler", _guard_profiler)
