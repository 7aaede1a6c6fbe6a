"""Elementwise choices between operands: clamp and where."""

import torch
from torch import Tensor

from .. import Operation, Out, Scalar, kernel, store, write


@kernel(broadcasts=True)
def aclnnClamp(self: Tensor, low: Scalar | None, high: Scalar | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@kernel(each={"aclnnClampMin": torch.clamp_min}, broadcasts=True)
@kernel(each={"aclnnClampMax": torch.clamp_max}, broadcasts=True, in_place=True)
def on_one_side(operation: Operation, self: Tensor, bound: Scalar, out: Out) -> None:
    write(out, operation, self, bound)


@kernel(broadcasts=True)
def aclnnClampTensor(self: Tensor, low: Tensor | None, high: Tensor | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@kernel(broadcasts=True)
def aclnnSWhere(condition: Tensor, self: Tensor, other: Tensor, out: Out) -> None:
    if self.dtype == other.dtype == out.dtype and out.numel() > 1:
        torch.where(condition.bool(), self, other, out=out)
    else:
        store(out, torch.where(condition.bool(), self, other))
