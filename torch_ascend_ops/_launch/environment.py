"""What the native launcher asks of Python; kernels/launcher/imports.h reads these names."""

from __future__ import annotations

import ctypes
import functools
import os

import torch
import torch_npu
from torch import Tensor, dtype

from .._dtypes import ACL_DTYPES
from .._torch_internals import address_of, raw_stream_getter, torch_symbol
from .symbols import cann_symbol

__all__ = ["Tensor", "cann_symbol", "dtype", "torch_symbol"]

DTYPES = {dtype: (code, dtype.itemsize) for code, dtype in ACL_DTYPES.items()}

_PRECISION_MODE = 0

current_stream = raw_stream_getter(torch_npu)


def _implementation_offset() -> int:
    """Where a Python tensor keeps its at::Tensor. Asking each tensor for `_cdata` is slow."""
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        probe = torch.empty(0, device="meta")
        word = ctypes.sizeof(ctypes.c_size_t)
        words = (ctypes.c_size_t * (torch._C.TensorBase.__basicsize__ // word)).from_address(
            id(probe)
        )
        return list(words).index(probe._cdata) * word


IMPLEMENTATION_OFFSET = _implementation_offset()


def torch_npu_symbol(name: str) -> int:
    return address_of(ctypes.CDLL("libtorch_npu.so", os.RTLD_NOLOAD), name)


def allocate_workspace(size: int) -> Tensor:
    return torch.empty(size, dtype=torch.uint8, device="npu")


@functools.cache
def _keep_float32_in_aclop() -> None:
    """torch_npu sets this before its own first aclop launch. Unset, CANN may compute in float16."""
    get_size = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_int)(cann_symbol("aclGetCompileoptSize"))
    if get_size(_PRECISION_MODE) == 0:
        setter = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_char_p)
        if status := setter(cann_symbol("aclSetCompileopt"))(
            _PRECISION_MODE, b"must_keep_origin_dtype"
        ):
            raise RuntimeError(f"aclSetCompileopt failed with status {status}")


def drained_stream(device: int) -> int:
    """The current stream, for an aclop launch, once torch_npu's queue has submitted its work."""
    _keep_float32_in_aclop()
    return torch_npu._C._npu_getCurrentRawStream(device)
