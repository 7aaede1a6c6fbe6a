"""aclop kernels for elementwise arithmetic.

Below Ascend950 torch_npu selects them under `jit_compile=True`, and for tensors in a private format.
"""

import math

import numpy as np
import torch
from torch import Tensor

from .. import aclop, aclop_table

_NAMED_AS_IN_TORCH = (
    *("Abs", "Acos", "Acosh", "Add", "Asin", "Asinh", "Atan", "Atan2", "Atanh", "Ceil", "Cos"),
    *("Cosh", "Erf", "Erfc", "Erfinv", "Exp", "Expm1", "Floor", "Greater", "IsFinite", "Lerp"),
    *("Less", "Log1p", "Maximum", "Minimum", "Mul", "Neg", "Pow", "Reciprocal", "Rsqrt", "Sigmoid"),
    *("Sign", "Sin", "Sinh", "Sqrt", "Square", "Sub", "Tan", "Tanh", "Trunc", "Xlogy"),
)

aclop_table({name: getattr(torch, name.lower()) for name in _NAMED_AS_IN_TORCH})
aclop_table(
    {
        "Addcdiv": lambda x, top, bottom, value: x + value * top / bottom,
        "Addcmul": lambda x, first, second, value: x + value * first * second,
        "AxpyV2": lambda x, y, alpha: x + alpha * y,
        "BitwiseAnd": torch.bitwise_and,
        "BitwiseOr": torch.bitwise_or,
        "BitwiseXor": torch.bitwise_xor,
        "ClipByValue": torch.clamp,
        "ClipByValueV2": torch.clamp,
        "Equal": torch.eq,
        "FloorDiv": torch.floor_divide,
        "FloorMod": torch.remainder,
        "GreaterEqual": torch.ge,
        "Invert": torch.bitwise_not,
        "IsClose": torch.isclose,
        "LeftShift": torch.bitwise_left_shift,
        "LessEqual": torch.le,
        "LogicalAnd": torch.logical_and,
        "LogicalNot": torch.logical_not,
        "LogicalOr": torch.logical_or,
        "Mod": torch.fmod,
        "NanToNum": torch.nan_to_num,
        "NotEqual": torch.ne,
        "RealDiv": torch.div,
        "RightShift": torch.bitwise_right_shift,
        "Round": lambda x, decimals=0: x.round(decimals=decimals) if decimals else x.round(),
        "Select": lambda condition, x, y: torch.where(condition.bool(), x, y),
        "SelectV2": torch.where,
        "TensorEqual": lambda x, y: torch.tensor(torch.equal(x, y)),
    }
)


def _log_of(base: float) -> float:
    return 1 if base == -1 else math.log(base)


@aclop("Log")
def _log(x: Tensor, base: float, scale: float, shift: float) -> Tensor:
    return torch.log(scale * x + shift) / _log_of(base)


@aclop("LogAddExp", scale=1, shift=0)
def _log_add_exp(x: Tensor, y: Tensor, base: float = -1) -> Tensor:
    return torch.logaddexp(x * _log_of(base), y * _log_of(base)) / _log_of(base)


@aclop("StrideAdd")
def _add_channel_tiles(
    x: Tensor, y: Tensor, x1_c1_offset: int, x2_c1_offset: int, c1_len: int
) -> Tensor:
    """The offsets and the length count tiles of 16 channels."""

    def channels(tensor: Tensor, offset: int) -> Tensor:
        margins = [-16 * offset, 16 * (offset + c1_len) - tensor.size(1)]
        return torch.constant_pad_nd(tensor.movedim(1, -1), margins).movedim(-1, 1)

    return channels(x, x1_c1_offset) + channels(y, x2_c1_offset)


@aclop("SignBitsPack")
def _pack_signs(x: Tensor, size: int) -> Tensor:
    return torch.from_numpy(np.packbits((x >= 0).numpy(), bitorder="little"))


@aclop("SignBitsUnpack")
def _unpack_signs(x: Tensor, size: int, dtype: int) -> Tensor:
    return torch.from_numpy(np.unpackbits(x.numpy(), bitorder="little")) * 2.0 - 1
