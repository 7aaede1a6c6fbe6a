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


def _output_shapes(kernel: Kernel, values: Sequence[Any]) -> Shapes:
    pairs = enumerate(zip(kernel.parameters, values, strict=True))
    return {i: v.shape for i, (p, v) in pairs if p.is_output and isinstance(v, Tensor)}


@hidden_from_dynamo
def check(name: str, values: list[Any]) -> None:
    """Phase 1."""
    with plain_torch():
        load_kernels()
        check_call(ACLNN_KERNELS[name], values)


@hidden_from_dynamo
def run(name: str, values: list[Any]) -> Shapes | None:
    """Phase 2. Returns the outputs' shapes, if they may depend on the data."""
    kernel = ACLNN_KERNELS[name]
    # plain_torch, without the cost of a generator.
    with torch._C.DisableTorchFunction(), torch._C._ForceDispatchKeyGuard(_INCLUDED, _EXCLUDED):
        if not kernel.reads_values:
            kernel.call(values)
            return None
        before = _output_shapes(kernel, values)
        kernel.call(values)
        return {
            i: shape for i, shape in _output_shapes(kernel, values).items() if shape != before[i]
        }


@hidden_from_dynamo
def run_aclop(name: str, tensors: list[Tensor | None], attributes: dict[str, Any]) -> Shapes:
    with plain_torch():
        load_kernels()
        if name not in ACLOP_KERNELS:
            raise MissingAclopError(
                "the host runtime has no kernel for this aclop operator. "
                "docs/host-kernels.md in torch_ascend_ops shows how to add one"
            )
        ACLOP_KERNELS[name](*tensors, **attributes)
        return {index: tensor.shape for index, tensor in enumerate(tensors) if tensor is not None}
