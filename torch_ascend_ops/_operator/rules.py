"""The parts of an entry's shape and dtype rules that generated modules call."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import NoReturn

import torch
from torch import Tensor

from .._common.tensors import tensor_type


def _described(value: Tensor | Sequence[Tensor]) -> str:
    if isinstance(value, Tensor):
        return tensor_type(value.dtype, value.shape)
    return f"[{', '.join(map(_described, value))}]"


def refuse(operator: str, limits: str, /, **tensors: Tensor | Sequence[Tensor] | None) -> NoReturn:
    given = ", ".join(f"{name} {_described(t)}" for name, t in tensors.items() if t is not None)
    raise RuntimeError(f"{operator} has no kernel for {given}. It takes {limits}")


def wrong_choice(operator: str, name: str, value: object, choices: Sequence[object]) -> NoReturn:
    listed = ", ".join(map(repr, choices))
    raise RuntimeError(f"{operator}: {name} is {value!r}; expected one of {listed}")


def wrong_shape(
    operator: str, name: str, tensor: Tensor, rule: str, shape: Sequence[int] | None = None
) -> NoReturn:
    expected = rule if shape is None else f"{rule}, here {list(shape)}"
    raise RuntimeError(f"{operator}: {name} has shape {list(tensor.shape)}; expected {expected}")


def require_broadcasts_to(operator: str, name: str, tensor: Tensor, shape: Sequence[int]) -> None:
    sizes = zip(reversed(tensor.shape), reversed(shape), strict=False)
    if tensor.dim() > len(shape) or not all(size == wanted or size == 1 for size, wanted in sizes):
        wrong_shape(operator, name, tensor, f"one that broadcasts to {list(shape)}")


def require_elements(operator: str, name: str, tensors: Sequence[Tensor]) -> None:
    if not tensors:
        raise RuntimeError(f"{operator}: {name} is an empty list")


def _require_length(operator: str, name: str, tensors: Sequence[Tensor], length: int) -> None:
    if len(tensors) != length:
        raise RuntimeError(f"{operator}: {name} has {len(tensors)} tensors; expected {length}")


def require_shapes_of(
    operator: str, name: str, tensors: Sequence[Tensor], models: Sequence[Tensor]
) -> None:
    _require_length(operator, name, tensors, len(models))
    for index, (tensor, model) in enumerate(zip(tensors, models, strict=True)):
        if tensor.shape != model.shape:
            wrong_shape(operator, f"{name}[{index}]", tensor, str(list(model.shape)))


def _dtype_of_each(count: int, source: torch.dtype | Sequence[Tensor]) -> list[torch.dtype]:
    return [source] * count if isinstance(source, torch.dtype) else [t.dtype for t in source]


def have_dtypes(
    tensors: Sequence[Tensor], allowed: Set[torch.dtype] | torch.dtype | Sequence[Tensor]
) -> bool:
    if isinstance(allowed, Set):
        return all(tensor.dtype in allowed for tensor in tensors)
    return [tensor.dtype for tensor in tensors] == _dtype_of_each(len(tensors), allowed)


def highest_rank(tensors: Sequence[Tensor]) -> int:
    return max((tensor.dim() for tensor in tensors), default=0)


def broadcast_shape(*tensors: Tensor) -> torch.Size:
    # Not torch.broadcast_shapes, whose first call imports sympy.
    return torch.broadcast_tensors(*tensors)[0].shape


def reduced_shape(tensor: Tensor, dim: int | Sequence[int] | None, keepdim: bool) -> list[int]:
    """As in torch.sum, no dimension means all of them."""
    rank = max(tensor.dim(), 1)
    dims = dim if isinstance(dim, Sequence) else () if dim is None else (dim,)
    if not all(-rank <= each < rank for each in dims):
        raise IndexError(f"Dimension out of range: {dim} is not in [{-rank}, {rank - 1}]")
    reduced = {int(each) % rank for each in dims} or set(range(rank))
    if dims and len(reduced) != len(dims):
        raise RuntimeError(f"A dimension appears more than once in {list(dims)}")
    sizes = enumerate(tensor.shape)
    return [1 if i in reduced else size for i, size in sizes if keepdim or i not in reduced]


def empty_list(models: Sequence[Tensor], dtypes: torch.dtype | Sequence[Tensor]) -> list[Tensor]:
    pairs = zip(models, _dtype_of_each(len(models), dtypes), strict=True)
    return [model.new_empty(model.shape, dtype=dtype) for model, dtype in pairs]


def contiguous(value: Tensor | Sequence[Tensor] | None) -> Tensor | list[Tensor] | None:
    if isinstance(value, Sequence):
        return [tensor.contiguous() for tensor in value]
    return None if value is None else value.contiguous()


def fit(operator: str, name: str, out: Tensor, shape: Sequence[int], dtype: torch.dtype) -> None:
    """Make `out` ready for a result. As in torch, one with no elements is resized."""
    if out.dtype is not dtype:
        raise RuntimeError(f"{operator}: {name} has dtype {out.dtype}; expected {dtype}")
    if out.shape != tuple(shape):
        if out.numel() != 0:
            wrong_shape(operator, name, out, str(list(shape)))
        out.resize_(shape)


def fit_like(
    operator: str, name: str, out: Tensor | Sequence[Tensor], model: Tensor | Sequence[Tensor]
) -> None:
    outs, models = ([value] if isinstance(value, Tensor) else value for value in (out, model))
    _require_length(operator, name, outs, len(models))
    for each, wanted in zip(outs, models, strict=True):
        fit(operator, name, each, wanted.shape, wanted.dtype)
