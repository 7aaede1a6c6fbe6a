"""Registers this package's operators, once, whichever import comes first."""

from __future__ import annotations

import contextlib
import functools

from _torch_ascend_ops_boot import integrity, lifecycle, versions
from _torch_ascend_ops_boot.settings import read_settings


def start() -> None:
    """Load torch, torch_npu unless it is off, and our operators."""
    import torch  # noqa: F401

    # For TORCH_LOGS, torch imports our packages while it loads, before there is an npu to serve.
    if lifecycle.torch_is_importing():
        return
    with contextlib.suppress(ModuleNotFoundError):
        import torch_npu  # noqa: F401
    register_operators()


def require_npu() -> None:
    start()
    if not lifecycle.torch_npu_is_ready():
        reason = lifecycle.off_reason or "torch_npu is off, or is not installed"
        raise RuntimeError(f"There is no npu device: {reason}")


def attach_to_torch_npu() -> None:
    """Called once, when torch_npu has loaded."""
    if lifecycle.chosen_runtime() == "host":
        from ..host.startup import install

        install.install()
    register_operators()


@functools.cache
def register_operators() -> None:
    import torch

    if fault := versions.support_fault(torch.__version__):
        raise RuntimeError(fault)
    integrity.check_all_libraries()

    from .._dispatcher import registry
    from .._generated.native_functions import OPERATORS
    from . import torchvision_patch

    overrides = lifecycle.torch_npu_is_ready() and read_settings().overrides is not False
    registry.register(OPERATORS, overrides=overrides)
    if overrides:
        torchvision_patch.patch_when_imported()
