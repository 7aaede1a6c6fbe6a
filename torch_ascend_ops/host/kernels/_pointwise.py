"""What elementwise kernels share: in-place twins, and results written without a copy."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch import Tensor

from .._kernel import kernel, store
from .._types import Out

_Function = TypeVar("_Function", bound=Callable[..., None])
Operation = Callable[..., Tensor]


def _in_place_twin(function: Callable[..., None]) -> Callable[..., None]:
    def twin(*arguments: Any) -> None:
        function(*arguments, arguments[0])

    twin.__module__ = function.__module__
    twin.__annotations__ = {**function.__annotations__, "self": Out}
    del twin.__annotations__["out"]
    return twin


def pointwise(
    name: str | None = None,
    *,
    in_place: bool = False,
    has_cpp_entry: bool = False,
) -> Callable[[_Function], _Function]:
    """Declare `aclnnX(self, ..., out)` and, if `in_place`, also `aclnnInplaceX(self, ...)`."""

    def declare(function: _Function) -> _Function:
        operator = name or function.__name__
        declaration = functools.partial(kernel, has_cpp_entry=has_cpp_entry, broadcasts=True)
        declaration(operator)(function)
        if in_place:
            twin = operator.replace("aclnn", "aclnnInplace")
            declaration(twin)(_in_place_twin(function))
        return function

    return declare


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
