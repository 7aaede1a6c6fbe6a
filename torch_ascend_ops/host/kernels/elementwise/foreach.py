"""One elementwise operation on every tensor of a list. In place, `out` is the first list again."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from ...math.elementwise import Operation, addcdiv, addcmul, write
from .. import OutList, Scalar, _value_checks, kernel, store

_ROUNDINGS: dict[int, Operation] = {
    1: torch.round,
    2: torch.floor,
    3: torch.ceil,
    5: torch.trunc,
    7: torch.frac,
}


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


def _fused_with_scalars(operation: Operation) -> Callable[..., None]:
    def foreach(
        x: list[Tensor], first: list[Tensor], second: list[Tensor], values: Tensor, out: OutList
    ) -> None:
        for target, value, *operands in zip(out, values.tolist(), x, first, second, strict=True):
            write(target, operation, *operands, value=value)

    return foreach


_UNARY = (
    *("Abs", "Acos", "Asin", "Atan", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Expm1", "Log", "Log10"),
    *("Log1p", "Log2", "Neg", "Reciprocal", "Sigmoid", "Sign", "Sin", "Sinh", "Sqrt"),
    *("Tan", "Tanh"),
)

_FORMS: dict[str, Callable[..., None]] = {
    **{name: _unary(getattr(torch, name.lower())) for name in _UNARY},
    "AddListV2": _with_scaled_list(torch.add),
    "SubListV2": _with_scaled_list(torch.sub),
    "MulList": _with_list(torch.mul),
    "DivList": _with_list(torch.div),
    "PowList": _with_list(torch.pow),
    "MaximumList": _with_list(torch.maximum),
    "MinimumList": _with_list(torch.minimum),
    "AddScalarV2": _with_scalar(torch.add),
    "SubScalarV2": _with_scalar(torch.sub),
    "MulScalarV2": _with_scalar(torch.mul),
    "DivScalarV2": _with_scalar(torch.div),
    "PowScalarV2": _with_scalar(torch.pow),
    "MaximumScalarV2": _with_scalar(torch.clamp_min),
    "MinimumScalarV2": _with_scalar(torch.clamp_max),
    "AddScalarList": _with_scalars(torch.add),
    "SubScalarList": _with_scalars(torch.sub),
    "MulScalarList": _with_scalars(torch.mul),
    "DivScalarList": _with_scalars(torch.div),
    "PowScalarList": _with_scalars(torch.pow),
    "MaximumScalarList": _with_scalars(torch.clamp_min),
    "MinimumScalarList": _with_scalars(torch.clamp_max),
    "AddcmulScalarV2": _fused_with_scalar(addcmul),
    "AddcdivScalarV2": _fused_with_scalar(addcdiv),
}

for _name, _function in _FORMS.items():
    kernel(f"aclnnForeach{_name}", broadcasts=True)(_function)

kernel("aclnnForeachAddcmulScalarList", check=_value_checks.foreach_with_scalars)(
    _fused_with_scalars(addcmul)
)
kernel("aclnnForeachAddcdivScalarList", check=_value_checks.foreach_with_scalars)(
    _fused_with_scalars(addcdiv)
)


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
