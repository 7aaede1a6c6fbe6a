"""One elementwise operation on every tensor of a list. In place, `out` is the first list again."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from ...._cann.operators.elementwise.arithmetic import ForeachWithScalars
from ...math.elementwise import Operation, write
from .. import OutList, Scalar, kernel, store
from .arithmetic import addcmul

_ROUNDINGS: dict[int, Operation] = {
    1: torch.round,
    2: torch.floor,
    3: torch.ceil,
    5: torch.trunc,
    7: torch.frac,
}


def _addcdiv(x: Tensor, first: Tensor, second: Tensor, *, value: Any, **out: Tensor) -> Tensor:
    """In float16, the foreach kernels round the quotient before they add it."""
    if x.dtype == torch.float16:
        return torch.add(x, first / second, alpha=value, **out)
    return torch.addcdiv(x, first, second, value=value, **out)


def _each(out: list[Tensor], operation: Operation, *lists: Iterable[Any], **options: Any) -> None:
    for target, *operands in zip(out, *lists, strict=True):
        write(target, operation, *operands, **options)


def _unary(operation: Operation) -> Callable[..., None]:
    def foreach(x: list[Tensor], out: OutList) -> None:
        _each(out, operation, x)

    return foreach


def _with_list(operation: Operation) -> Callable[..., None]:
    def foreach(x: list[Tensor], other: list[Tensor], out: OutList) -> None:
        _each(out, operation, x, other)

    return foreach


def _with_scaled_list(operation: Operation) -> Callable[..., None]:
    def foreach(x: list[Tensor], other: list[Tensor], alpha: Scalar, out: OutList) -> None:
        # The CPU rounds the bfloat16 product too, in the last elements of a row. CANN does not.
        wide = (each.float() if each.dtype is torch.bfloat16 else each for each in x)
        _each(out, operation, wide, other, alpha=alpha)

    return foreach


def _with_scalar(operation: Operation) -> Callable[..., None]:
    def foreach(x: list[Tensor], scalar: Scalar, out: OutList) -> None:
        _each(out, operation, x, [scalar] * len(x))

    return foreach


def _with_scalars(operation: Operation) -> Callable[..., None]:
    def foreach(x: list[Tensor], scalars: list[Scalar], out: OutList) -> None:
        _each(out, operation, x, scalars)

    return foreach


def _fused_with_scalar(operation: Operation) -> Callable[..., None]:
    def foreach(
        x: list[Tensor], first: list[Tensor], second: list[Tensor], value: Scalar, out: OutList
    ) -> None:
        _each(out, operation, x, first, second, value=value)

    return foreach


_UNARY = (
    *("Abs", "Acos", "Asin", "Atan", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Expm1", "Log", "Log10"),
    *("Log1p", "Log2", "Neg", "Reciprocal", "Sigmoid", "Sign", "Sin", "Sinh", "Sqrt"),
    *("Tan", "Tanh"),
)
_WITH_SCALAR: dict[str, Operation] = {
    **{name: getattr(torch, name.lower()) for name in ("Add", "Sub", "Mul", "Div", "Pow")},
    "Maximum": torch.clamp_min,
    "Minimum": torch.clamp_max,
}

_FORMS: dict[str, Callable[..., None]] = {
    **{name: _unary(getattr(torch, name.lower())) for name in _UNARY},
    "AddListV2": _with_scaled_list(torch.add),
    "SubListV2": _with_scaled_list(torch.sub),
    **{f"{name}List": _with_list(_WITH_SCALAR[name]) for name in ("Mul", "Div", "Pow")},
    "MaximumList": _with_list(torch.maximum),
    "MinimumList": _with_list(torch.minimum),
    **{f"{name}ScalarV2": _with_scalar(each) for name, each in _WITH_SCALAR.items()},
    **{f"{name}ScalarList": _with_scalars(each) for name, each in _WITH_SCALAR.items()},
    "AddcmulScalarV2": _fused_with_scalar(addcmul),
    "AddcdivScalarV2": _fused_with_scalar(_addcdiv),
}

for _name, _function in _FORMS.items():
    kernel(f"aclnnForeach{_name}", broadcasts=True)(_function)


@kernel(trial=False)
def fused_with_scalars(call: ForeachWithScalars) -> None:
    operation = addcmul if "Addcmul" in call.operator else _addcdiv
    lists = call.out, call.values.tolist(), call.x, call.first, call.second
    for target, value, *operands in zip(*lists, strict=True):
        write(target, operation, *operands, value=value)


@kernel(broadcasts=True)
def aclnnForeachPowScalarAndTensor(base: Scalar, x: list[Tensor], out: OutList) -> None:
    _each(out, torch.pow, [base] * len(x), x)


@kernel(broadcasts=True)
def aclnnForeachLerpList(
    x: list[Tensor], end: list[Tensor], weight: list[Tensor], out: OutList
) -> None:
    _each(out, torch.lerp, x, end, weight)


@kernel(broadcasts=True)
def aclnnForeachLerpScalar(
    x: list[Tensor], end: list[Tensor], weight: Scalar, out: OutList
) -> None:
    _each(out, torch.lerp, x, end, [weight] * len(x))


@kernel(broadcasts=True)
def aclnnForeachRoundOffNumberV2(x: list[Tensor], mode: Scalar, out: OutList) -> None:
    if mode not in _ROUNDINGS:
        raise ValueError(f"the host runtime does not implement rounding mode {mode}")
    _each(out, _ROUNDINGS[mode], x)


@kernel(broadcasts=True)
def aclnnForeachCopy(x: list[Tensor], out: OutList) -> None:
    for target, source in zip(out, x, strict=True):
        store(target, source)


@kernel(broadcasts=True)
def aclnnForeachZeroInplace(x: OutList) -> None:
    torch._foreach_zero_(x)


@kernel(broadcasts=True)
def aclnnForeachNorm(x: list[Tensor], order: Scalar) -> list[Tensor]:
    return list(torch._foreach_norm(x, order))
