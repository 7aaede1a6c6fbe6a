"""Registers this package's operators, once, whichever import comes first."""

from __future__ import annotations

import contextlib
import functools

from _torch_ascend_ops_boot import integrity, lifecycle, versions
from _torch_ascend_ops_boot.settings import read_settings


def start() -> None:
    """Load torch, torch_npu unless it is off, and our operators."""
    import torch  # noqa: F401

    with contextlib.suppress(ModuleNotFoundError):
        import torch_npu  # noqa: F401
    register_operators()


def require_npu() -> None:
    start()
    if not lifecycle.torch_npu_is_ready():
        reason = lifecycle.off_reason or "torch_npu is off, or is not installed"
        raise RuntimeError(f"There is no npu device: {reason}")


@functools.cache
def register_operators() -> None:
    import torch

    if fault := versions.support_fault(torch.__version__):
        raise RuntimeError(fault)
    integrity.check_all_libraries()

    from . import _registry, _torchvision
    from ._generated.native_functions import OPERATORS
    from ._ops import npu_ciou

    overrides = lifecycle.torch_npu_is_ready() and read_settings().overrides is not False
    _registry.register(OPERATORS, overrides=overrides)
    if overrides:
        npu_ciou.expose_gradient()
        _torchvision.patch_when_imported()
