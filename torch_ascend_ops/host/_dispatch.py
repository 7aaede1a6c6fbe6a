"""Runs Python host kernels for the bridge, on CPU views of device memory."""

from __future__ import annotations

import contextlib
import functools
import importlib
import pkgutil
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._C import DispatchKey, DispatchKeySet

from .._torch_internals import hidden_from_dynamo
from . import kernels
from ._kernel import ACLNN_KERNELS, ACLOP_KERNELS, Kernel, store

# Those of a new thread, which has no autocast, functorch or dispatch mode.
_INCLUDED = DispatchKeySet(DispatchKey.BackendSelect).add(DispatchKey.ADInplaceOrView)
_EXCLUDED = DispatchKeySet(DispatchKey.AutocastCPU).add(DispatchKey.AutocastPrivateUse1)  # type: ignore[attr-defined]

Shapes = dict[int, torch.Size]


class NullArgumentError(ValueError):
    acl_status = 161001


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


def _tensors_in(value: Any) -> Sequence[Tensor]:
    values = value if isinstance(value, list) else [value]
    return [element for element in values if isinstance(element, Tensor)]


def _check_limits(kernel: Kernel, values: Sequence[Any]) -> None:
    dtypes = kernel.dtypes or {}
    if not isinstance(dtypes, Mapping):
        first = next(p.name for p in kernel.parameters if p.c_type in ("Tensor", "TensorList"))
        dtypes = {first: dtypes}
    for parameter, value in zip(kernel.parameters, values, strict=True):
        if value is None and not parameter.is_optional:
            raise NullArgumentError(f"{parameter.name} is NULL")
        for tensor in _tensors_in(value):
            if parameter.name in dtypes and tensor.dtype not in dtypes[parameter.name]:
                allowed = ", ".join(sorted(map(str, dtypes[parameter.name])))
                raise TypeError(f"{parameter.name} cannot be {tensor.dtype}; CANN takes {allowed}")
            if kernel.max_rank is not None and tensor.dim() > kernel.max_rank:
                raise ValueError(
                    f"{parameter.name} has rank {tensor.dim()}; the limit is {kernel.max_rank}"
                )


def _stand_in(value: Any, make: Callable[[Tensor], Tensor]) -> Any:
    if isinstance(value, list):
        return [_stand_in(element, make) for element in value]
    return make(value) if isinstance(value, Tensor) else value


def _call(kernel: Kernel, values: Sequence[Any]) -> None:
    count = len(kernel.arguments)
    returned = kernel.function(*values[:count])
    if not kernel.results:
        return
    results = returned if isinstance(returned, tuple) else (returned,)
    for out, result in zip(values[count:], results, strict=True):
        if isinstance(out, list):
            for pair in zip(out, result, strict=True):
                store(*pair)
        # A kernel returns None for a gradient that was not asked for.
        elif out is not None and result is not None:
            store(out, result)


def _output_shapes(kernel: Kernel, values: Sequence[Any]) -> Shapes:
    pairs = enumerate(zip(kernel.parameters, values, strict=True))
    return {i: v.shape for i, (p, v) in pairs if p.is_output and isinstance(v, Tensor)}


def _rehearse(kernel: Kernel, values: Sequence[Any], make: Callable[[Tensor], Tensor]) -> None:
    stand_ins = _stand_in(list(values), make)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _call(kernel, stand_ins)
    # torch's out= resizes an output of the wrong shape, where CANN refuses it.
    for index, shape in _output_shapes(kernel, stand_ins).items():
        given = values[index].shape
        if shape != given and (shape.numel() != given.numel() or given.numel() > 1):
            name = kernel.parameters[index].name
            raise ValueError(f"{name} has shape {list(given)}, not {list(shape)}")


@hidden_from_dynamo
def check(name: str, values: list[Any]) -> None:
    """Phase 1. It reads no tensor's values, which earlier work may not have written yet."""
    with plain_torch():
        load_kernels()
        kernel = ACLNN_KERNELS[name]
        _check_limits(kernel, values)
        if kernel.reads_values:
            return
        try:
            _rehearse(kernel, values, lambda t: torch.empty(t.shape, dtype=t.dtype, device="meta"))
        except Exception:
            # Some meta kernels are missing, or stricter than the CPU's, so the CPU has the last word.
            _rehearse(kernel, values, lambda t: torch.zeros(t.shape, dtype=t.dtype))


@hidden_from_dynamo
def run(name: str, values: list[Any]) -> Shapes | None:
    """Phase 2. Returns the outputs' shapes, if they may depend on the data."""
    kernel = ACLNN_KERNELS[name]
    # plain_torch, without the cost of a generator.
    with torch._C.DisableTorchFunction(), torch._C._ForceDispatchKeyGuard(_INCLUDED, _EXCLUDED):
        if not kernel.reads_values:
            _call(kernel, values)
            return None
        before = _output_shapes(kernel, values)
        _call(kernel, values)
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
