"""Elementwise choices between operands: clamp and where."""

import torch
from torch import Tensor

from .._kernel import store
from .._types import Out, Scalar
from ._pointwise import pointwise, write


@pointwise()
def aclnnClamp(self: Tensor, low: Scalar | None, high: Scalar | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@pointwise()
def aclnnClampMin(self: Tensor, low: Scalar, out: Out) -> None:
    write(out, torch.clamp_min, self, low)


@pointwise(in_place=True, has_cpp_entry=True)
def aclnnClampMax(self: Tensor, high: Scalar, out: Out) -> None:
    write(out, torch.clamp_max, self, high)


@pointwise()
def aclnnClampTensor(self: Tensor, low: Tensor | None, high: Tensor | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@pointwise(in_place=True)
def aclnnClampMinTensor(self: Tensor, low: Tensor, out: Out) -> None:
    write(out, torch.clamp_min, self, low)


@pointwise(in_place=True)
def aclnnClampMaxTensor(self: Tensor, high: Tensor, out: Out) -> None:
    write(out, torch.clamp_max, self, high)


@pointwise()
def aclnnSWhere(condition: Tensor, self: Tensor, other: Tensor, out: Out) -> None:
    if self.dtype == other.dtype == out.dtype and out.numel() > 1:
        torch.where(condition.bool(), self, other, out=out)
    else:
        store(out, torch.where(condition.bool(), self, other))
