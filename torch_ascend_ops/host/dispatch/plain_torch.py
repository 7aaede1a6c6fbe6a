"""Shields the host runtime's own torch calls from the modes of the program that it serves."""

import contextlib
from collections.abc import Iterator

import torch
from torch._C import DispatchKey, DispatchKeySet

from . import stock_defaults

# Those of a new thread, which has no autocast, functorch or dispatch mode.
INCLUDED = DispatchKeySet(DispatchKey.BackendSelect).add(DispatchKey.ADInplaceOrView)
EXCLUDED = DispatchKeySet(DispatchKey.AutocastCPU).add(DispatchKey.AutocastPrivateUse1)  # type: ignore[attr-defined]


_is_profiled = torch._C._autograd._profiler_enabled


def needs_python_guards() -> bool:
    """Whether `plain_torch` has more to do than the bridge's quicker copy of it does."""
    return _is_profiled() or stock_defaults.are_changed()


@contextlib.contextmanager
def _unprofiled() -> Iterator[None]:
    """A profile shows a kernel, and not the CPU operators that it is written with."""
    torch._C._autograd._enable_record_function(False)
    try:
        yield
    finally:
        torch._C._autograd._enable_record_function(True)


@contextlib.contextmanager
def plain_torch() -> Iterator[None]:
    """A kernel runs inside its caller's dispatch, and must not see the caller's modes."""
    with (
        torch._C.DisableTorchFunction(),
        torch._C._ForceDispatchKeyGuard(INCLUDED, EXCLUDED),
        _unprofiled() if _is_profiled() else contextlib.nullcontext(),
        stock_defaults.stock_defaults()
        if stock_defaults.are_changed()
        else contextlib.nullcontext(),
    ):
        yield
