"""Reductions. An empty list of dims means all of them."""

import torch
from torch import Tensor

from .. import kernel

_INTEGERS = torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64


@kernel(has_cpp_entry=True)
def aclnnReduceSum(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.sum(dims, keepdim, dtype=dtype)


@kernel(has_cpp_entry=True)
def aclnnMean(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    # Unlike torch, CANN averages integers too.
    return self.mean(dims, keepdim, dtype=torch.float64 if dtype in _INTEGERS else dtype)


@kernel(has_cpp_entry=True)
def aclnnAmax(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.amax(dims, keepdim)


@kernel(has_cpp_entry=True)
def aclnnAmin(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.amin(dims, keepdim)


@kernel()
def aclnnReduceNansum(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.nansum(dims, keepdim, dtype=dtype)


@kernel()
def aclnnProd(self: Tensor, dtype: torch.dtype) -> Tensor:
    return self.prod(dtype=dtype)


@kernel()
def aclnnProdDim(self: Tensor, dim: int, keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.prod(dim, keepdim, dtype=dtype)


@kernel()
def aclnnLogSumExp(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.logsumexp(dims or list(range(self.dim())), keepdim)


def _is_large_mask(self: Tensor) -> bool:
    """torch finds the extremes of bytes ten times as quickly as `all` or `any`."""
    return self.dtype is torch.bool and self.numel() >= 1 << 12


@kernel()
def aclnnAll(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    if _is_large_mask(self):
        return self.view(torch.uint8).amin(dims, keepdim)
    return self.all(dims or None, keepdim)


@kernel()
def aclnnAny(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    if _is_large_mask(self):
        return self.view(torch.uint8).amax(dims, keepdim)
    return self.any(dims or None, keepdim)


@kernel()
def aclnnArgMax(self: Tensor, dim: int, keepdim: bool) -> Tensor:
    return self.argmax(dim, keepdim)


@kernel()
def aclnnArgMin(self: Tensor, dim: int, keepdim: bool) -> Tensor:
    return self.argmin(dim, keepdim)


@kernel()
def aclnnAminmax(self: Tensor, dims: list[int], keepdim: bool) -> tuple[Tensor, Tensor]:
    if dims == list(range(self.dim())) and self.is_contiguous():
        # One pass, but torch would copy any other layout first.
        return self.aminmax(keepdim=keepdim)
    return self.amin(dims, keepdim), self.amax(dims, keepdim)


@kernel()
def aclnnAminmaxAll(self: Tensor) -> tuple[Tensor, Tensor]:
    return self.aminmax()


@kernel()
def aclnnAminmaxDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.aminmax(dim=dim, keepdim=keepdim)
