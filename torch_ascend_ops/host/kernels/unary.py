"""Elementwise functions of one tensor."""

import torch
from torch import Tensor

from .._dtype_sets import (
    ALL,
    BOOL,
    COMPLEX,
    DOUBLE,
    FLOATS,
    INDICES,
    INTEGERS,
    REALS,
    WIDE_UNSIGNED,
)
from .._kernel import Dtypes, store
from .._types import Float32, Out
from ._pointwise import Operation, pointwise, write

_Table = dict[str, tuple[Operation, Dtypes | None]]
_LONG_OR_BOOL = BOOL | {torch.int64}


def _abs(self: Tensor, **out: Tensor) -> Tensor:
    return torch.logical_or(self, self, **out) if self.dtype in BOOL else torch.abs(self, **out)


def _frac(self: Tensor, **out: Tensor) -> Tensor:
    return torch.frac(self, **out) if self.is_floating_point() else torch.mul(self, 0, **out)


_OUT_OF_PLACE_ONLY: _Table = {
    "Abs": (_abs, ALL - {torch.complex128}),
    "AngleV2": (torch.angle, None),
    "BitwiseNot": (torch.bitwise_not, INTEGERS | BOOL),
    "IsNegInf": (torch.isneginf, FLOATS | INTEGERS | BOOL),
    "IsPosInf": (torch.isposinf, FLOATS | INTEGERS | BOOL),
    "Neg": (torch.neg, ALL - BOOL - {torch.uint8, torch.int16}),
    "Sign": (torch.sgn, FLOATS | DOUBLE | INDICES | BOOL | COMPLEX),
    "Signbit": (torch.signbit, REALS | BOOL | WIDE_UNSIGNED),
    "Trunc": (torch.trunc, FLOATS),
}

_ALSO_IN_PLACE: _Table = {
    "Acos": (torch.acos, REALS | BOOL),
    "Acosh": (torch.acosh, ALL),
    "Asin": (torch.asin, REALS | BOOL),
    "Asinh": (torch.asinh, ALL),
    "Atan": (torch.atan, REALS | BOOL),
    "Atanh": (torch.atanh, ALL),
    "Ceil": (torch.ceil, FLOATS | DOUBLE),
    "Cos": (torch.cos, ALL),
    "Cosh": (torch.cosh, ALL),
    "Erf": (torch.erf, FLOATS | DOUBLE | _LONG_OR_BOOL),
    "Erfc": (torch.erfc, FLOATS | DOUBLE | _LONG_OR_BOOL),
    "Erfinv": (torch.erfinv, FLOATS | INTEGERS | BOOL),
    "Exp": (torch.exp, FLOATS | DOUBLE | COMPLEX | _LONG_OR_BOOL),
    "Exp2": (torch.exp2, REALS | BOOL),
    "Expm1": (torch.expm1, FLOATS | _LONG_OR_BOOL),
    "Floor": (torch.floor, REALS | WIDE_UNSIGNED),
    "Frac": (_frac, FLOATS | INTEGERS),
    "Log": (torch.log, ALL),
    "Log10": (torch.log10, ALL),
    "Log1p": (torch.log1p, REALS | BOOL),
    "Log2": (torch.log2, ALL),
    "LogicalNot": (torch.logical_not, REALS | BOOL),
    "Reciprocal": (torch.reciprocal, ALL),
    "Rsqrt": (torch.rsqrt, ALL),
    "Sigmoid": (torch.sigmoid, ALL),
    "Sin": (torch.sin, ALL),
    "Sinc": (torch.sinc, REALS | BOOL),
    "Sinh": (torch.sinh, ALL),
    "Sqrt": (torch.sqrt, ALL),
    "Tan": (torch.tan, ALL),
    "Tanh": (torch.tanh, FLOATS | INTEGERS | BOOL),
}


def _declare(name: str, operation: Operation, dtypes: Dtypes | None) -> None:
    @pointwise(f"aclnn{name}", dtypes=dtypes, in_place=name in _ALSO_IN_PLACE)
    def unary(self: Tensor, out: Out) -> None:
        write(out, operation, self)


for _name, _entry in (_OUT_OF_PLACE_ONLY | _ALSO_IN_PLACE).items():
    _declare(_name, *_entry)


@pointwise()
def aclnnIsFinite(self: Tensor, out: Out) -> None:
    store(out, self.isfinite())


@pointwise(dtypes=FLOATS | DOUBLE | INDICES, has_cpp_entry=True)
def aclnnRound(self: Tensor, out: Out) -> None:
    write(out, torch.round, self)


@pointwise(dtypes=FLOATS | DOUBLE | INDICES, in_place=True)
def aclnnRoundDecimals(self: Tensor, decimals: int, out: Out) -> None:
    if not self.is_floating_point() and decimals:
        store(out, self if decimals > 0 else self.double().round(decimals=decimals))
        return
    write(out, torch.round, self, **({"decimals": decimals} if decimals else {}))


@pointwise(dtypes=FLOATS | INTEGERS | BOOL, in_place=True)
def aclnnNanToNum(self: Tensor, nan: Float32, posinf: Float32, neginf: Float32, out: Out) -> None:
    write(out, torch.nan_to_num, self, nan, posinf, neginf)


@pointwise()
def aclnnLogit(self: Tensor, eps: float, out: Out) -> None:
    write(out, torch.logit, self, eps if eps >= 0 else None)
