"""The functions of an entry's expressions. Sizes may be symbolic."""

from __future__ import annotations

import builtins
import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from . import rules

__all__ = [
    *("abs", "broadcast", "float", "int", "is_complex", "is_cpu_scalar", "is_floating"),
    *("is_integral", "item", "len", "max", "min", "one_of", "prod", "promote", "quotient"),
    *("range", "reduce", "with_size"),
]

# Under these names, since an operator or an argument may hide the builtin from generated code.
abs, len, max, min = builtins.abs, builtins.len, builtins.max, builtins.min
float, int = torch.sym_float, torch.sym_int
prod, reduce, item = math.prod, rules.reduced_shape, Tensor.item
is_cpu_scalar = rules.is_cpu_scalar


def range(count: Any) -> list[Any]:
    return list(builtins.range(count))


def quotient(dividend: Any, divisor: Any) -> Any:
    """Rounded towards zero, as in C."""
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


def broadcast(*values: Tensor | Sequence[Any] | None) -> list[Any]:
    shapes = [v.shape if isinstance(v, Tensor) else v for v in values if v is not None]
    result = []
    for sizes in itertools.zip_longest(*map(reversed, shapes), fillvalue=1):
        first, *others = [size for size in sizes if size != 1] or [1]
        if any(size != first for size in others):
            raise RuntimeError(f"The shapes {list(map(list, shapes))} do not broadcast")
        result.append(first)
    return result[::-1]


def with_size(shape: Sequence[Any], dim: Any, size: Any) -> list[Any]:
    sizes = list(shape)
    sizes[dim] = size
    return sizes


def is_floating(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point


def is_complex(dtype: torch.dtype) -> bool:
    return dtype.is_complex


def is_integral(dtype: torch.dtype) -> bool:
    """bool counts."""
    return not (dtype.is_floating_point or dtype.is_complex)


def one_of(value: str, *choices: str) -> str:
    if value not in choices:
        raise RuntimeError(f"Expected one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def _number_dtype(number: object) -> torch.dtype:
    if isinstance(number, bool | torch.SymBool):
        return torch.bool
    if isinstance(number, builtins.int | torch.SymInt):
        return torch.int64
    default = torch.get_default_dtype()
    return default.to_complex() if isinstance(number, complex) else default


def _outweigh(weak: torch.dtype, strong: torch.dtype) -> torch.dtype:
    """The weaker operand counts only if it is of a higher kind, such as float against int."""
    if weak.is_complex and not strong.is_complex:
        return strong.to_complex() if strong.is_floating_point else weak
    is_higher = strong is torch.bool or (weak.is_floating_point and is_integral(strong))
    return torch.promote_types(weak, strong) if is_higher else strong


def promote(*values: Any) -> torch.dtype:
    """`torch.result_type` of any number of tensors, lists of them, dtypes and numbers."""
    numbers: list[torch.dtype] = []
    scalars: list[torch.dtype] = []
    others: list[torch.dtype] = []
    for value in values:
        for each in value if isinstance(value, Sequence) else (value,):
            if isinstance(each, Tensor):
                (others if each.dim() else scalars).append(each.dtype)
            elif isinstance(each, torch.dtype):
                others.append(each)
            elif each is not None:
                numbers.append(_number_dtype(each))
    groups = [functools.reduce(torch.promote_types, g) for g in (numbers, scalars, others) if g]
    if not groups:
        raise RuntimeError("There is no dtype to promote: each argument is None, or an empty list")
    return functools.reduce(_outweigh, groups)
