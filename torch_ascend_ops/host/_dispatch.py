"""Runs Python host kernels for the bridge, on CPU views of device memory."""

from __future__ import annotations

import contextlib
import functools
import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._C import DispatchKey, DispatchKeySet

from .._common.torch_internals import hidden_from_dynamo
from . import kernels
from ._kernel import ACLNN_KERNELS, ACLOP_KERNELS, Kernel
from ._phase_one import check_call

# Those of a new thread, which has no autocast, functorch or dispatch mode.
_INCLUDED = DispatchKeySet(DispatchKey.BackendSelect).add(DispatchKey.ADInplaceOrView)
_EXCLUDED = DispatchKeySet(DispatchKey.AutocastCPU).add(DispatchKey.AutocastPrivateUse1)  # type: ignore[attr-defined]

Shapes = dict[int, torch.Size]
# Those of an aclop call, or None for an aclnn call.
Attributes = dict[str, Any] | None


class MissingAclopError(LookupError):
    acl_status = 100024


@functools.cache
def load_kernels() -> None:
    for family in pkgutil.iter_modules(kernels.__path__):
        importlib.import_module(f"{kernels.__name__}.{family.name}")


@contextlib.contextmanager
def plain_torch() -> Iterator[None]:
    """A kernel runs inside its caller's dispatch, and must not see the caller's modes."""
    with torch._C.DisableTorchFunction(), torch._C._ForceDispatchKeyGuard(_INCLUDED, _EXCLUDED):
        yield


def _kernel_of(name: str, attributes: Attributes) -> Kernel:
    if attributes is None:
        return ACLNN_KERNELS[name]
    if name not in ACLOP_KERNELS:
        raise MissingAclopError(
            "the host runtime has no kernel for this aclop operator. "
            "docs/host-kernels.md in torch_ascend_ops shows how to add one"
        )
    return ACLOP_KERNELS[name]


def _shapes(values: Sequence[Any]) -> Shapes:
    return {index: value.shape for index, value in enumerate(values) if isinstance(value, Tensor)}


@hidden_from_dynamo
def check(name: str, values: list[Any], attributes: Attributes) -> bool:
    """Phase 1. Returns whether the outputs' shapes depend on the data."""
    with plain_torch():
        load_kernels()
        kernel = _kernel_of(name, attributes)
        check_call(kernel, values, attributes)
        return kernel.resizes


@hidden_from_dynamo
def run(name: str, values: list[Any], attributes: Attributes) -> Shapes | None:
    """Phase 2. Returns the shapes that it changed."""
    kernel = (ACLNN_KERNELS if attributes is None else ACLOP_KERNELS)[name]
    # plain_torch, without the cost of a generator.
    with torch._C.DisableTorchFunction(), torch._C._ForceDispatchKeyGuard(_INCLUDED, _EXCLUDED):
        if not kernel.resizes:
            kernel.call(values, attributes)
            return None
        before = _shapes(values)
        kernel.call(values, attributes)
        return {index: shape for index, shape in _shapes(values).items() if shape != before[index]}
