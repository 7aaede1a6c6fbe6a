"""PyTorch operators for Huawei Ascend NPUs, with a CPU runtime for machines without a card.

Public names load on first use, so that the command line works even when `import torch` does not.
"""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING, Any

import _torch_ascend_ops_boot  # noqa: F401  (installs the hook where .pth files are not read)

if TYPE_CHECKING:
    from ._host_kernel import host_kernel as host_kernel
    from ._info import info as info
    from ._load import load_ops as load_ops
    from ._ops.ciou import ciou as ciou
    from ._ops.jpeg import decode_jpeg as decode_jpeg
    from ._ops.qwen2vl import qwen2vl_preprocess as qwen2vl_preprocess
    from ._ops.reduce import reduce as reduce
    from ._preload import preload as preload
    from ._registry import unregistered as unregistered
    from ._trace import trace as trace

__version__ = "0.1.0"

_HOMES = {
    "ciou": "_ops.ciou",
    "decode_jpeg": "_ops.jpeg",
    "host_kernel": "_host_kernel",
    "info": "_info",
    "load_ops": "_load",
    "preload": "_preload",
    "qwen2vl_preprocess": "_ops.qwen2vl",
    "reduce": "_ops.reduce",
    "trace": "_trace",
    "unregistered": "_registry",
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


def _opt_in() -> None:
    """On a card, importing this package is what switches our kernels on."""
    lifecycle = sys.modules.get("_torch_ascend_ops_boot.lifecycle")
    if lifecycle and lifecycle.torch_npu_is_ready():
        from . import _startup

        _startup.register_operators()


_opt_in()
