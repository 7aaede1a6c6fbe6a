"""Stops the device from starting with settings that torch_npu would crash on.

The check runs inside `aclInit`. Every way of starting the device calls that first, some of them
with no Python on the way, and torch_npu can fail there with nothing half-built.
"""

from __future__ import annotations

import ctypes
import itertools
import os
import re

import torch
import torch_npu

from _torch_ascend_ops_boot import torch_npu_variables
from _torch_ascend_ops_boot.libraries import HOST_FOLDER

from ..._common.strictness import is_strict
from ..._patches import catalog
from .. import _findings

_VISIBLE = "ASCEND_RT_VISIBLE_DEVICES"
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


def _count_devices() -> int:
    count = ctypes.c_uint32()
    _runtime.aclrtGetDeviceCount(ctypes.byref(count))
    return count.value


def _check_visible_devices() -> None:
    if (value := os.environ.get(_VISIBLE)) is None:
        return
    given = f"{_VISIBLE} is {value!r}"
    if not _count_devices():
        raise ValueError(
            f"{given}, which leaves no device. It must list numbers, such as 0,1, "
            "that are below TORCH_ASCEND_OPS_DEVICES if that is set"
        )
    entries = itertools.takewhile(re.compile("[0-9]+").fullmatch, value.split(","))
    numbers = [int(entry) for entry in entries]
    if numbers != sorted(set(numbers)):
        rule = f"{given}, but CANN needs ascending numbers, each once. A card would show no device."
        if is_strict():
            raise ValueError(rule)
        _findings.report(_findings.Kind.REFUSED, "aclrtGetDeviceCount", rule)


def _object(objection: int, capacity: int) -> None:
    try:
        torch_npu_variables.ignore_card_topology()
        torch_npu_variables.check_before_starting(_runtime.aclrtGetSocName().decode())
        _check_allocator_options()
        _check_visible_devices()
    except ValueError as error:
        text = str(error).encode("ascii", "backslashreplace")[: capacity - 1] + b"\0"
        ctypes.memmove(objection, text, len(text))


_callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)(_object)


def install() -> None:
    _runtime.ascend_host_set_start_check(_callback)
    catalog.DEVICE_COUNT.replace(lambda _: _count_devices)
