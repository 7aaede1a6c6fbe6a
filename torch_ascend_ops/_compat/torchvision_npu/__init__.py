"""The JPEG names of Huawei's torchvision_npu. It is found only where that package is not installed."""

import ctypes

import torch
import torchvision  # noqa: F401  (defines the namespace that _dvpp_init joins)

from torch_ascend_ops import _startup

_startup.require_npu()

from torch_ascend_ops._launch.symbols import cann_symbol  # noqa: E402
from torch_ascend_ops._startup import torchvision_patch  # noqa: E402

from . import datasets  # noqa: E402

__all__ = ["datasets"]


def _dvpp_init() -> None:
    initialize = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p)(cann_symbol("acldvppInit"))
    if status := initialize(None):
        raise RuntimeError(f"acldvppInit failed with status {status}")


_library = torch.library.Library("torchvision", "FRAGMENT")
_library.define("_dvpp_init() -> ()")
_library.impl("_dvpp_init", _dvpp_init, "CompositeExplicitAutograd")
torchvision_patch.patch_when_imported()
