"""Lets a user's function serve torch_npu's own calls of a kernel that the host runtime lacks."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from _torch_ascend_ops_boot import libraries, lifecycle

from ..._cann.prototypes import prototype_of
from ..._codegen.prototype import PHASE_ONE
from ..._operator import Prototype
from .user_kernels import declare_kernel


def _library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(libraries.HOST_FOLDER / name))


def fill_gap(name: str, function: Callable[..., Any]) -> None:
    """It does nothing on a card, or for a kernel that the runtime has."""
    known = prototype_of(name)
    if not known or lifecycle.chosen_runtime() != "host":
        return
    if hasattr(_library("libopapi.so"), name + PHASE_ONE):
        return
    prototype = Prototype(name, known.parameters, known.results)
    phase_one, _ = declare_kernel(name, prototype, function, allocator="torch_npu")
    # kernels/host/missing/missing.cpp defines it.
    _library("libaclnn_ops_infer.so")[f"{name}Redirect"](phase_one)
