"""PyTorch operators for Huawei Ascend NPUs, with a CPU runtime for machines without a card.

Public names load on first use, so that the command line works even when `import torch` does not.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

# This also installs the hook where .pth files are not read.
import _torch_ascend_ops_boot

from ._patches import stock_torch as _stock_torch

if TYPE_CHECKING:
    from ._dispatcher.registry import unregistered as unregistered
    from ._launch.trace import trace as trace
    from ._load import load_ops as load_ops
    from ._load.host_kernel import host_kernel as host_kernel
    from ._ops.ciou import ciou as ciou
    from ._ops.jpeg import decode_jpeg as decode_jpeg
    from ._ops.qwen2vl import qwen2vl_preprocess as qwen2vl_preprocess
    from ._ops.reduce import reduce as reduce
    from ._preload import preload as preload
    from ._startup.info import info as info

__version__ = "0.2.0"

_HOMES = {
    "ciou": "_ops.ciou",
    "decode_jpeg": "_ops.jpeg",
    "host_kernel": "_load.host_kernel",
    "info": "_startup.info",
    "load_ops": "_load",
    "preload": "_preload",
    "qwen2vl_preprocess": "_ops.qwen2vl",
    "reduce": "_ops.reduce",
    "trace": "_launch.trace",
    "unregistered": "_dispatcher.registry",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("hf", "testing"):
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import _startup

    _startup.start()
    globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _attach() -> None:
    from . import _startup

    _startup.attach_to_torch_npu()


def _remember_torchs_own() -> None:
    from ._patches.cpu_programs import originals

    originals.remember()


_stock_torch.install()
_torch_ascend_ops_boot.before_torch_npu.append(_remember_torchs_own)
# On a card, importing this package is what switches our kernels on.
_torch_ascend_ops_boot.when_npu_is_ready(_attach)
