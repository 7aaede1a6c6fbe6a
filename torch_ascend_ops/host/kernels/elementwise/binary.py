"""Elementwise functions of two operands, each a tensor or a scalar, comparisons included."""

from collections.abc import Callable

import torch
from torch import Tensor

from ...math.elementwise import Operation, write
from .. import Out, Scalar, kernel, store
from .arithmetic import beside_scalar
from .unsigned import comparison, left_shift, right_shift

# Each operation's operators: of two tensors, of a tensor and a scalar, and of a scalar and a tensor.
_OPERATORS: dict[Operation, tuple[str, ...]] = {
    torch.atan2: ("Atan2",),
    torch.bitwise_and: ("BitwiseAndTensor", "BitwiseAndScalar"),
    torch.bitwise_or: ("BitwiseOrTensor", "BitwiseOrScalar"),
    torch.bitwise_xor: ("BitwiseXorTensor", "BitwiseXorScalar"),
    torch.clamp_max: ("ClampMaxTensor",),
    torch.clamp_min: ("ClampMinTensor",),
    torch.complex: ("Complex",),
    torch.eq: ("EqTensor", "EqScalar"),
    torch.floor_divide: ("FloorDivide", "FloorDivides"),
    torch.fmod: ("FmodTensor", "FmodScalar"),
    torch.gcd: ("Gcd",),
    comparison(torch.ge): ("GeTensor", "GeScalar"),
    comparison(torch.gt): ("GtTensor", "GtScalar"),
    comparison(torch.le): ("LeTensor", "LeScalar"),
    left_shift: ("LeftShift", "LeftShifts"),
    torch.logical_and: ("LogicalAnd",),
    torch.logical_or: ("LogicalOr",),
    torch.logical_xor: ("LogicalXor",),
    comparison(torch.lt): ("LtTensor", "LtScalar"),
    torch.maximum: ("Maximum",),
    torch.minimum: ("Minimum",),
    torch.ne: ("NeTensor", "NeScalar"),
    torch.polar: ("Polar",),
    torch.pow: ("PowTensorTensor", "PowTensorScalar", "PowScalarTensor"),
    torch.remainder: ("RemainderTensorTensor", "RemainderTensorScalar", "RemainderScalarTensor"),
    right_shift: ("RightShift",),
    torch.xlogy: ("XLogYTensor", "XLogYScalarOther", "XLogYScalarSelf"),
}
_NEVER_IN_PLACE = (
    *("BitwiseOrTensor", "BitwiseOrScalar", "Complex", "Gcd", "LeftShift", "LeftShifts"),
    *("LogicalXor", "Maximum", "Minimum", "Polar", "PowScalarTensor", "RemainderScalarTensor"),
    *("RightShift", "XLogYTensor", "XLogYScalarSelf"),
)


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


for _operation, _names in _OPERATORS.items():
    for _name, _form in zip(_names, (_tensor_tensor, _tensor_scalar, _scalar_tensor), strict=False):
        _in_place, _is_tuned = _name not in _NEVER_IN_PLACE, _name in ("EqTensor", "NeTensor")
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
