"""Elementwise functions of two operands, each a tensor or a scalar, comparisons included."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, DOUBLE, FLOATS, INDICES, INTEGERS, REALS, WIDE_UNSIGNED
from .._kernel import Dtypes, kernel, store
from .._types import Out, Scalar
from ._chips import MoreOn950
from ._pointwise import Operation, beside_scalar, pointwise, write
from ._unsigned import comparison, left_shift, right_shift

_BITS = INTEGERS | BOOL | WIDE_UNSIGNED
_ORDERED = REALS | BOOL | WIDE_UNSIGNED
_EQUATABLE = MoreOn950(ALL, {torch.uint64})
_NO_DOUBLE = FLOATS | INTEGERS | BOOL
# For these CANN limits the promoted dtype, not the operands'.
_REMAINDER = {"out": FLOATS | DOUBLE | INDICES}
_GCD = {"out": INDICES | {torch.int16}}

# Name: the operation, its dtypes, and whether there is an in-place form too.
_Table = dict[str, tuple[Operation, Dtypes | Mapping[str, Dtypes], bool]]

_TENSOR_TENSOR: _Table = {
    "Atan2": (torch.atan2, REALS | BOOL, True),
    "BitwiseAndTensor": (torch.bitwise_and, _BITS, True),
    "BitwiseOrTensor": (torch.bitwise_or, _BITS, False),
    "BitwiseXorTensor": (torch.bitwise_xor, _BITS, True),
    "Complex": (torch.complex, {torch.float16, torch.float32, torch.float64}, False),
    "EqTensor": (torch.eq, _EQUATABLE, True),
    "FloorDivide": (torch.floor_divide, REALS | BOOL, True),
    "FmodTensor": (torch.fmod, REALS - {torch.int16}, True),
    "Gcd": (torch.gcd, _GCD, False),
    "GeTensor": (comparison(torch.ge), _ORDERED, True),
    "GtTensor": (comparison(torch.gt), _ORDERED, True),
    "LeTensor": (comparison(torch.le), _ORDERED, True),
    "LeftShift": (left_shift, _BITS - BOOL, False),
    "LogicalAnd": (torch.logical_and, ALL, True),
    "LogicalOr": (torch.logical_or, ALL, True),
    "LogicalXor": (torch.logical_xor, ALL, False),
    "LtTensor": (comparison(torch.lt), _ORDERED, True),
    "Maximum": (torch.maximum, REALS | BOOL, False),
    "Minimum": (torch.minimum, REALS | BOOL, False),
    "NeTensor": (torch.ne, _EQUATABLE, True),
    "Polar": (torch.polar, {torch.float32}, False),
    "PowTensorTensor": (torch.pow, ALL, True),
    "RemainderTensorTensor": (torch.remainder, _REMAINDER, True),
    "RightShift": (right_shift, _BITS - BOOL, False),
    "XLogYTensor": (torch.xlogy, _NO_DOUBLE, False),
}

_TENSOR_SCALAR: _Table = {
    "BitwiseAndScalar": (torch.bitwise_and, _BITS, True),
    "BitwiseOrScalar": (torch.bitwise_or, _BITS, False),
    "BitwiseXorScalar": (torch.bitwise_xor, _BITS, True),
    "EqScalar": (torch.eq, _EQUATABLE, True),
    "FloorDivides": (torch.floor_divide, REALS | BOOL, True),
    "FmodScalar": (torch.fmod, REALS - {torch.int16}, True),
    "GeScalar": (comparison(torch.ge), _ORDERED, True),
    "GtScalar": (comparison(torch.gt), _ORDERED, True),
    "LeScalar": (comparison(torch.le), _ORDERED, True),
    "LeftShifts": (left_shift, _BITS - BOOL, False),
    "LtScalar": (comparison(torch.lt), _ORDERED, True),
    "NeScalar": (torch.ne, _EQUATABLE, True),
    "PowTensorScalar": (torch.pow, ALL, True),
    "RemainderTensorScalar": (torch.remainder, _REMAINDER, True),
    "XLogYScalarOther": (torch.xlogy, _NO_DOUBLE, True),
}

_SCALAR_TENSOR: _Table = {
    "PowScalarTensor": (torch.pow, ALL, False),
    "RemainderScalarTensor": (torch.remainder, _REMAINDER, False),
    "XLogYScalarSelf": (torch.xlogy, _NO_DOUBLE, False),
}


def _tensor_tensor(operation: Operation) -> Callable[..., None]:
    def binary(self: Tensor, other: Tensor, out: Out) -> None:
        write(out, operation, self, other)

    return binary


def _tensor_scalar(operation: Operation) -> Callable[..., None]:
    def binary(self: Tensor, other: Scalar, out: Out) -> None:
        write(out, operation, beside_scalar(self, other, out), other)

    return binary


def _scalar_tensor(operation: Operation) -> Callable[..., None]:
    def binary(self: Scalar, other: Tensor, out: Out) -> None:
        write(out, operation, self, beside_scalar(other, self, out))

    return binary


for _form, _table in (
    (_tensor_tensor, _TENSOR_TENSOR),
    (_tensor_scalar, _TENSOR_SCALAR),
    (_scalar_tensor, _SCALAR_TENSOR),
):
    for _name, (_operation, _dtypes, _in_place) in _table.items():
        _is_tuned = _name in ("EqTensor", "NeTensor")
        pointwise(f"aclnn{_name}", dtypes=_dtypes, in_place=_in_place, has_cpp_entry=_is_tuned)(
            _form(_operation)
        )


def _declare_log_sum(name: str, operation: Operation) -> None:
    @pointwise(name, dtypes=_ORDERED)
    def log_sum(self: Tensor, other: Tensor, out: Out) -> None:
        """CANN converts integers to the output's dtype, where torch refuses them."""
        operands = (x if x.is_floating_point() else x.to(out.dtype) for x in (self, other))
        write(out, operation, *operands)


_declare_log_sum("aclnnLogAddExp", torch.logaddexp)
_declare_log_sum("aclnnLogAddExp2", torch.logaddexp2)


@pointwise(dtypes=REALS | BOOL)
def aclnnIsClose(
    self: Tensor, other: Tensor, rtol: float, atol: float, equal_nan: bool, out: Out
) -> None:
    store(out, torch.isclose(self, other, rtol, atol, equal_nan))


@kernel(dtypes=_ORDERED)
def aclnnEqual(self: Tensor, other: Tensor) -> Tensor:
    if self.shape != other.shape:
        return self.new_zeros((), dtype=torch.bool)
    return (self == other).all()
