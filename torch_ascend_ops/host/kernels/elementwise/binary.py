"""Elementwise functions of two operands, each a tensor or a scalar, comparisons included."""

from collections.abc import Callable

import torch
from torch import Tensor

from ...math.elementwise import Operation, beside_scalar, write
from ...math.unsigned import comparison, left_shift, right_shift
from .. import Out, Scalar, kernel, store

# Name: the operation, and whether there is an in-place form too.
_Table = dict[str, tuple[Operation, bool]]

_TENSOR_TENSOR: _Table = {
    "Atan2": (torch.atan2, True),
    "BitwiseAndTensor": (torch.bitwise_and, True),
    "BitwiseOrTensor": (torch.bitwise_or, False),
    "BitwiseXorTensor": (torch.bitwise_xor, True),
    "Complex": (torch.complex, False),
    "EqTensor": (torch.eq, True),
    "FloorDivide": (torch.floor_divide, True),
    "FmodTensor": (torch.fmod, True),
    "Gcd": (torch.gcd, False),
    "GeTensor": (comparison(torch.ge), True),
    "GtTensor": (comparison(torch.gt), True),
    "LeTensor": (comparison(torch.le), True),
    "LeftShift": (left_shift, False),
    "LogicalAnd": (torch.logical_and, True),
    "LogicalOr": (torch.logical_or, True),
    "LogicalXor": (torch.logical_xor, False),
    "LtTensor": (comparison(torch.lt), True),
    "Maximum": (torch.maximum, False),
    "Minimum": (torch.minimum, False),
    "NeTensor": (torch.ne, True),
    "Polar": (torch.polar, False),
    "PowTensorTensor": (torch.pow, True),
    "RemainderTensorTensor": (torch.remainder, True),
    "RightShift": (right_shift, False),
    "XLogYTensor": (torch.xlogy, False),
}

_TENSOR_SCALAR: _Table = {
    "BitwiseAndScalar": (torch.bitwise_and, True),
    "BitwiseOrScalar": (torch.bitwise_or, False),
    "BitwiseXorScalar": (torch.bitwise_xor, True),
    "EqScalar": (torch.eq, True),
    "FloorDivides": (torch.floor_divide, True),
    "FmodScalar": (torch.fmod, True),
    "GeScalar": (comparison(torch.ge), True),
    "GtScalar": (comparison(torch.gt), True),
    "LeScalar": (comparison(torch.le), True),
    "LeftShifts": (left_shift, False),
    "LtScalar": (comparison(torch.lt), True),
    "NeScalar": (torch.ne, True),
    "PowTensorScalar": (torch.pow, True),
    "RemainderTensorScalar": (torch.remainder, True),
    "XLogYScalarOther": (torch.xlogy, True),
}

_SCALAR_TENSOR: _Table = {
    "PowScalarTensor": (torch.pow, False),
    "RemainderScalarTensor": (torch.remainder, False),
    "XLogYScalarSelf": (torch.xlogy, False),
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
    for _name, (_operation, _in_place) in _table.items():
        _is_tuned = _name in ("EqTensor", "NeTensor")
        kernel(f"aclnn{_name}", broadcasts=True, in_place=_in_place, has_cpp_entry=_is_tuned)(
            _form(_operation)
        )


def _declare_log_sum(name: str, operation: Operation) -> None:
    @kernel(name, broadcasts=True)
    def log_sum(self: Tensor, other: Tensor, out: Out) -> None:
        """CANN converts integers to the output's dtype, where torch refuses them."""
        operands = (x if x.is_floating_point() else x.to(out.dtype) for x in (self, other))
        write(out, operation, *operands)


_declare_log_sum("aclnnLogAddExp", torch.logaddexp)
_declare_log_sum("aclnnLogAddExp2", torch.logaddexp2)


@kernel(broadcasts=True)
def aclnnIsClose(
    self: Tensor, other: Tensor, rtol: float, atol: float, equal_nan: bool, out: Out
) -> None:
    store(out, torch.isclose(self, other, rtol, atol, equal_nan))


@kernel()
def aclnnEqual(self: Tensor, other: Tensor) -> Tensor:
    if self.shape != other.shape:
        return self.new_zeros((), dtype=torch.bool)
    return (self == other).all()
