"""Elementwise results, written without a copy."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .outputs import store

Operation = Callable[..., Tensor]


def write(out: Tensor, operation: Operation, first: Any, *rest: Any, **options: Any) -> None:
    """Compute straight into `out` where torch can; otherwise convert the result, as CANN does."""
    if isinstance(first, Tensor) and first.dtype == out.dtype and first.shape == out.shape:
        operation(first, *rest, **options, out=out)
        return
    result = operation(first, *rest, **options)
    if not torch.can_cast(result.dtype, out.dtype):
        raise TypeError(f"result type {result.dtype} can't be cast to the output's {out.dtype}")
    store(out, result)
