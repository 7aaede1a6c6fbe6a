"""One elementwise operation on every tensor of a list. In place, `out` is the first list again."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from .._dtype_sets import BOOL, FLOATS, REALS
from .._kernel import Dtypes, kernel, store
from .._types import OutList, Scalar
from . import _value_checks
from ._pointwise import Operation, pointwise, write

_WITH_INT32 = FLOATS | {torch.int32}
_UP_TO_INT32 = _WITH_INT32 | {torch.int8, torch.uint8, torch.int16}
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
        _each(out, operation, x, other, alpha=alpha)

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
    *("Log1p", "Log2", "Neg", "Reciprocal", "Sigmoid", "Sign", "Sin", "Sinh", "Tan", "Tanh"),
)

_FORMS: dict[str, tuple[Callable[..., None], Dtypes | None]] = {
    **{name: (_unary(getattr(torch, name.lower())), None) for name in _UNARY},
    "Sqrt": (_unary(torch.sqrt), FLOATS),
    "AddListV2": (_with_scaled_list(torch.add), _UP_TO_INT32),
    "SubListV2": (_with_scaled_list(torch.sub), _UP_TO_INT32),
    "MulList": (_with_list(torch.mul), _UP_TO_INT32),
    "DivList": (_with_list(torch.div), FLOATS),
    "PowList": (_with_list(torch.pow), None),
    "MaximumList": (_with_list(torch.maximum), None),
    "MinimumList": (_with_list(torch.minimum), None),
    "AddScalarV2": (_with_scalar(torch.add), _UP_TO_INT32),
    "SubScalarV2": (_with_scalar(torch.sub), _WITH_INT32),
    "MulScalarV2": (_with_scalar(torch.mul), _WITH_INT32),
    "DivScalarV2": (_with_scalar(torch.div), FLOATS),
    "PowScalarV2": (_with_scalar(torch.pow), _WITH_INT32),
    "MaximumScalarV2": (_with_scalar(torch.clamp_min), _WITH_INT32),
    "MinimumScalarV2": (_with_scalar(torch.clamp_max), _WITH_INT32),
    "AddScalarList": (_with_scalars(torch.add), None),
    "SubScalarList": (_with_scalars(torch.sub), None),
    "MulScalarList": (_with_scalars(torch.mul), None),
    "DivScalarList": (_with_scalars(torch.div), None),
    "PowScalarList": (_with_scalars(torch.pow), None),
    "MaximumScalarList": (_with_scalars(torch.clamp_min), None),
    "MinimumScalarList": (_with_scalars(torch.clamp_max), None),
    "AddcmulScalarV2": (_fused_with_scalar(torch.addcmul), _WITH_INT32),
    "AddcdivScalarV2": (_fused_with_scalar(torch.addcdiv), FLOATS),
}

for _name, (_function, _dtypes) in _FORMS.items():
    pointwise(f"aclnnForeach{_name}", dtypes=_dtypes)(_function)

kernel("aclnnForeachAddcmulScalarList", check=_value_checks.foreach_with_scalars)(
    _fused_with_scalars(torch.addcmul)
)
kernel("aclnnForeachAddcdivScalarList", dtypes=FLOATS, check=_value_checks.foreach_with_scalars)(
    _fused_with_scalars(torch.addcdiv)
)


@pointwise()
def aclnnForeachPowScalarAndTensor(base: Scalar, x: list[Tensor], out: OutList) -> None:
    _each(out, torch.pow, [base] * len(x), x)


@pointwise(dtypes=FLOATS)
def aclnnForeachLerpList(
    x: list[Tensor], end: list[Tensor], weight: list[Tensor], out: OutList
) -> None:
    _each(out, torch.lerp, x, end, weight)


@pointwise(dtypes=FLOATS)
def aclnnForeachLerpScalar(
    x: list[Tensor], end: list[Tensor], weight: Scalar, out: OutList
) -> None:
    _each(out, torch.lerp, x, end, [weight] * len(x))


@pointwise(dtypes=_WITH_INT32 | {torch.int16})
def aclnnForeachRoundOffNumberV2(x: list[Tensor], mode: Scalar, out: OutList) -> None:
    if mode not in _ROUNDINGS:
        raise ValueError(f"the host runtime does not implement rounding mode {mode}")
    _each(out, _ROUNDINGS[mode], x)


@pointwise(dtypes=REALS | BOOL | {torch.uint16, torch.uint32})
def aclnnForeachCopy(x: list[Tensor], out: OutList) -> None:
    for target, source in zip(out, x, strict=True):
        store(target, source)


@pointwise()
def aclnnForeachZeroInplace(x: OutList) -> None:
    torch._foreach_zero_(x)


@kernel(broadcasts=True)
def aclnnForeachNorm(x: list[Tensor], order: Scalar) -> list[Tensor]:
    return list(torch._foreach_norm(x, order))
