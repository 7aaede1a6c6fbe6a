"""Stops the device from starting with settings that torch_npu would crash on.

The check runs inside `aclInit`. Every way of starting the device calls that first, some of them
with no Python on the way, and torch_npu can fail there with nothing half-built.
"""

from __future__ import annotations

import ctypes
import os

import torch
import torch_npu

from _torch_ascend_ops_boot import torch_npu_variables
from _torch_ascend_ops_boot.libraries import HOST_FOLDER

_ALLOCATOR_VARIABLES = ("PYTORCH_NPU_ALLOC_CONF", "PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF")

_runtime = ctypes.CDLL(str(HOST_FOLDER / "libascend_host.so"))
_runtime.aclrtGetSocName.restype = ctypes.c_char_p


def _check_allocator_options() -> None:
    names = [name for name in _ALLOCATOR_VARIABLES if name in os.environ]
    # Earlier versions may take an empty setting as an order to forget the variable.
    if not names or torch.__version__ < "2.14":
        return
    try:
        # Changes nothing, but makes torch_npu parse the variable.
        torch_npu.npu.memory._set_allocator_settings("")
    except Exception as error:
        given = " and ".join(f"{name} is {os.environ[name]!r}" for name in names)
        cause = str(error).partition("\n")[0]
        raise ValueError(f"{given}: {cause}") from None


def _object(objection: int, capacity: int) -> None:
    try:
        torch_npu_variables.ignore_card_topology()
        torch_npu_variables.check_before_starting(_runtime.aclrtGetSocName().decode())
        _check_allocator_options()
    except ValueError as error:
        text = str(error).encode("ascii", "backslashreplace")[: capacity - 1] + b"\0"
        ctypes.memmove(objection, text, len(text))


_callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)(_object)


def install() -> None:
    _runtime.ascend_host_set_start_check(_callback)
