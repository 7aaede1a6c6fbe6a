"""Elementwise functions of two operands, each a tensor or a scalar, comparisons included."""

import functools

import torch
from torch import Tensor

from .. import Operation, Out, Scalar, kernel, store, write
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
_IN_PLACE = [
    f"aclnn{name}" for names in _OPERATORS.values() for name in names if name not in _NEVER_IN_PLACE
]
_binary = functools.partial(kernel, broadcasts=True, in_place=_IN_PLACE)


def _form(at: int) -> dict[str, Operation]:
    return {f"aclnn{names[at]}": each for each, names in _OPERATORS.items() if at < len(names)}


@_binary(each=_form(0), has_cpp_entry=["aclnnEqTensor", "aclnnNeTensor"])
def tensor_tensor(operation: Operation, self: Tensor, other: Tensor, out: Out) -> None:
    write(out, operation, self, other)


@_binary(each=_form(1))
def tensor_scalar(operation: Operation, self: Tensor, other: Scalar, out: Out) -> None:
    write(out, operation, beside_scalar(self, other, out), other)


@_binary(each=_form(2))
def scalar_tensor(operation: Operation, self: Scalar, other: Tensor, out: Out) -> None:
    write(out, operation, self, beside_scalar(other, self, out))


@_binary(each={"aclnnLogAddExp": torch.logaddexp, "aclnnLogAddExp2": torch.logaddexp2})
def log_sum(operation: Operation, self: Tensor, other: Tensor, out: Out) -> None:
    """CANN converts integers to the output's dtype, where torch refuses them."""
    operands = (x if x.is_floating_point() else x.to(out.dtype) for x in (self, other))
    write(out, operation, *operands)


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
