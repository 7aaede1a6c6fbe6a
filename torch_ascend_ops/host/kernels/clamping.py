"""Elementwise choices between operands: clamp and where."""

import torch
from torch import Tensor

from .._dtype_sets import BOOL, REALS
from .._kernel import store
from .._types import Out, Scalar
from ._pointwise import pointwise, write


@pointwise(dtypes=REALS)
def aclnnClamp(self: Tensor, low: Scalar | None, high: Scalar | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@pointwise(dtypes=REALS)
def aclnnClampMin(self: Tensor, low: Scalar, out: Out) -> None:
    write(out, torch.clamp_min, self, low)


@pointwise(dtypes=REALS, in_place=True, has_cpp_entry=True)
def aclnnClampMax(self: Tensor, high: Scalar, out: Out) -> None:
    write(out, torch.clamp_max, self, high)


@pointwise(dtypes=REALS)
def aclnnClampTensor(self: Tensor, low: Tensor | None, high: Tensor | None, out: Out) -> None:
    write(out, torch.clamp, self, low, high)


@pointwise(dtypes=REALS, in_place=True)
def aclnnClampMinTensor(self: Tensor, low: Tensor, out: Out) -> None:
    write(out, torch.clamp_min, self, low)


@pointwise(dtypes=REALS, in_place=True)
def aclnnClampMaxTensor(self: Tensor, high: Tensor, out: Out) -> None:
    write(out, torch.clamp_max, self, high)


@pointwise(dtypes=BOOL | {torch.uint8})
def aclnnSWhere(condition: Tensor, self: Tensor, other: Tensor, out: Out) -> None:
    if self.dtype == other.dtype == out.dtype and out.numel() > 1:
        torch.where(condition.bool(), self, other, out=out)
    else:
        store(out, torch.where(condition.bool(), self, other))
