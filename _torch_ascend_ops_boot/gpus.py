"""Hides a workstation's GPUs, beside which torch_npu refuses to load."""

from __future__ import annotations

import ctypes
import os
import sys

_VARIABLE = "CUDA_VISIBLE_DEVICES"


def _driver_is_installed() -> bool:
    """Counting the GPUs would start the driver, which reads the variable only once."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def hide_from(torch_folder: str) -> None:
    """Call it before torch loads. Child processes inherit the variable, and so stay quiet."""
    is_cuda_build = os.path.exists(os.path.join(torch_folder, "lib", "libc10_cuda.so"))
    if is_cuda_build and os.environ.get(_VARIABLE) not in ("", "-1") and _driver_is_installed():
        os.environ[_VARIABLE] = ""
        print(
            f"torch_ascend_ops: GPUs are hidden from this program ({_VARIABLE}=''), "
            "since torch_npu cannot load beside one.",
            file=sys.stderr,
        )
