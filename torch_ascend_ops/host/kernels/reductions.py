"""Reductions. An empty list of dims means all of them."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, FLOATS, INTEGERS, REALS
from .._kernel import kernel
from ._chips import MoreOn950

_WITH_INDICES = MoreOn950(FLOATS | BOOL | {torch.int64}, {torch.int32})


@kernel(dtypes=ALL, has_cpp_entry=True)
def aclnnReduceSum(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.sum(dims, keepdim, dtype=dtype)


@kernel(dtypes=ALL - BOOL, has_cpp_entry=True)
def aclnnMean(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    # Unlike torch, CANN averages integers too.
    return self.mean(dims, keepdim, dtype=torch.float64 if dtype in INTEGERS else dtype)


@kernel(dtypes=REALS | BOOL, has_cpp_entry=True)
def aclnnAmax(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.amax(dims, keepdim)


@kernel(dtypes=REALS | BOOL, has_cpp_entry=True)
def aclnnAmin(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.amin(dims, keepdim)


@kernel(dtypes=FLOATS | INTEGERS | BOOL)
def aclnnReduceNansum(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.nansum(dims, keepdim, dtype=dtype)


@kernel(dtypes=ALL)
def aclnnProd(self: Tensor, dtype: torch.dtype) -> Tensor:
    return self.prod(dtype=dtype)


@kernel(dtypes=ALL)
def aclnnProdDim(self: Tensor, dim: int, keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.prod(dim, keepdim, dtype=dtype)


@kernel(dtypes=FLOATS | INTEGERS | BOOL)
def aclnnLogSumExp(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.logsumexp(dims or list(range(self.dim())), keepdim)


@kernel(dtypes=REALS | BOOL)
def aclnnAll(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.all(dims or None, keepdim)


@kernel(dtypes=REALS | BOOL)
def aclnnAny(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.any(dims or None, keepdim)


@kernel(dtypes=REALS | BOOL)
def aclnnMax(self: Tensor) -> Tensor:
    return self.max()


@kernel(dtypes=REALS | BOOL)
def aclnnMin(self: Tensor) -> Tensor:
    return self.min()


@kernel(dtypes=_WITH_INDICES)
def aclnnMaxDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.max(dim, keepdim)


@kernel(dtypes=_WITH_INDICES)
def aclnnMinDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.min(dim, keepdim)


@kernel(dtypes=REALS)
def aclnnArgMax(self: Tensor, dim: int, keepdim: bool) -> Tensor:
    return self.argmax(dim, keepdim)


@kernel(dtypes=REALS)
def aclnnArgMin(self: Tensor, dim: int, keepdim: bool) -> Tensor:
    return self.argmin(dim, keepdim)


@kernel(dtypes=REALS | BOOL)
def aclnnAminmax(self: Tensor, dims: list[int], keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.amin(dims, keepdim), self.amax(dims, keepdim)


@kernel(dtypes=REALS | BOOL)
def aclnnAminmaxAll(self: Tensor) -> tuple[Tensor, Tensor]:
    return self.aminmax()


@kernel(dtypes=REALS | BOOL)
def aclnnAminmaxDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.aminmax(dim=dim, keepdim=keepdim)
