"""Elementwise results, written without a copy and rounded as on a card."""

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


def beside_scalar(tensor: Tensor, scalar: complex, out: Tensor) -> Tensor:
    """The tensor operand of a scalar form, in the dtype to compute in.

    torch_npu passes a 0-dim CPU tensor as a scalar. Its dtype, which can widen the result, then
    shows only in the output's.
    """
    if out.dtype in (tensor.dtype, torch.bool):
        return tensor
    if tensor.dim() > 0 and torch.result_type(tensor, scalar) == tensor.dtype:
        return tensor
    return tensor.to(torch.promote_types(tensor.dtype, out.dtype))


def addcmul(x: Tensor, first: Tensor, second: Tensor, *, value: Any, **out: Tensor) -> Tensor:
    """In float16, Huawei's tests for cards expect a rounding after each step."""
    if x.dtype == first.dtype == second.dtype == torch.float16:
        return torch.add(x, first * second * value, **out)
    return torch.addcmul(x, first, second, value=value, **out)


def addcdiv(x: Tensor, first: Tensor, second: Tensor, *, value: Any, **out: Tensor) -> Tensor:
    """In float16, the foreach kernels round the quotient before they add it."""
    if x.dtype == torch.float16:
        return torch.add(x, first / second, alpha=value, **out)
    return torch.addcdiv(x, first, second, value=value, **out)
