"""Elementwise choices between operands: clamp and where."""

import torch
from torch import Tensor

from ...math.elementwise import write
from .. import Out, Scalar, kernel, store


@kernel(broadcasts=True)
def aclnnClamp(self: Tensor, low: Scalar | None, high: Scalar | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@kernel(broadcasts=True)
def aclnnClampMin(self: Tensor, low: Scalar, out: Out) -> None:
    write(out, torch.clamp_min, self, low)


@kernel(broadcasts=True, in_place=True)
def aclnnClampMax(self: Tensor, high: Scalar, out: Out) -> None:
    write(out, torch.clamp_max, self, high)


@kernel(broadcasts=True)
def aclnnClampTensor(self: Tensor, low: Tensor | None, high: Tensor | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@kernel(broadcasts=True)
def aclnnSWhere(condition: Tensor, self: Tensor, other: Tensor, out: Out) -> None:
    if self.dtype == other.dtype == out.dtype and out.numel() > 1:
        torch.where(condition.bool(), self, other, out=out)
    else:
        store(out, torch.where(condition.bool(), self, other))
