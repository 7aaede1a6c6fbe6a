"""Comparisons and bitwise operations on the unsigned dtypes that torch's kernels lack."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ...math.unsigned import WIDE_UNSIGNED, bits, sort_keys


def _is_unsigned(operand: Any) -> bool:
    return isinstance(operand, Tensor) and operand.dtype in WIDE_UNSIGNED


def _widened(operand: Any) -> Any:
    if not _is_unsigned(operand):
        return operand
    return operand.double() if operand.dtype is torch.uint64 else operand.long()


def comparison(operation: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def compare(self: Tensor, other: Any, **out: Tensor) -> Tensor:
        if not (_is_unsigned(self) or _is_unsigned(other)):
            return operation(self, other, **out)
        if self.dtype is torch.uint64 and isinstance(other, int) and other >= 0:
            return operation(sort_keys(self), other - 2**63, **out)
        if isinstance(other, Tensor) and other.dtype is self.dtype:
            return operation(sort_keys(self), sort_keys(other), **out)
        return operation(_widened(self), _widened(other), **out)

    return compare


def bitwise_not(self: Tensor, **out: Tensor) -> Tensor:
    if not _is_unsigned(self):
        return torch.bitwise_not(self, **out)
    inverted = bits(self).bitwise_not().view(self.dtype)
    return out["out"].copy_(inverted) if out else inverted


def left_shift(self: Tensor, count: Any, **out: Tensor) -> Tensor:
    if not _is_unsigned(self):
        return torch.bitwise_left_shift(self, count, **out)
    shifted = self.long() << (count.long() if isinstance(count, Tensor) else count)
    return out["out"].copy_(shifted) if out else shifted.to(self.dtype)


def right_shift(self: Tensor, count: Tensor, **out: Tensor) -> Tensor:
    if not _is_unsigned(self):
        return torch.bitwise_right_shift(self, count, **out)
    # int64 shifts its sign in, so the first step clears that.
    wide, count = self.long(), count.long()
    halved = (wide >> 1) & torch.iinfo(torch.int64).max
    shifted = torch.where(count == 0, wide, halved >> (count - 1))
    return out["out"].copy_(shifted) if out else shifted.to(self.dtype)
