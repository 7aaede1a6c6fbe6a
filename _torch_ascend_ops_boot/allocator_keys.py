"""Lets torch_npu load beside a CUDA build of torch.

Both register two allocator settings of the same names, and libc10 aborts the process on the
second. Erasing the names from its set first is harmless: a GPU is never used beside torch_npu.
"""

from __future__ import annotations

import ctypes
import os
from pathlib import Path

from .integrity import check_library

_SHIM = Path(__file__).parents[1] / "torch_ascend_ops" / "_launch" / "liballocator_keys.so"


def forget_cuda_keys(torch_folder: str) -> None:
    check_library(_SHIM)
    c10 = os.path.join(torch_folder, "lib", "libc10.so")
    ctypes.CDLL(str(_SHIM)).forget_cuda_allocator_keys(os.fsencode(c10))
