"""Moments, norms, histograms and scans. An empty list of dims means all of them."""

import torch
from torch import Tensor

from ...math.unsigned import WIDE_UNSIGNED
from .. import Out, Scalar, kernel, store


@kernel()
def aclnnVarCorrection(self: Tensor, dims: list[int], correction: int, keepdim: bool) -> Tensor:
    return torch.var(self, dims or None, correction=correction, keepdim=keepdim)


@kernel()
def aclnnStd(self: Tensor, dims: list[int], correction: int, keepdim: bool) -> Tensor:
    return torch.std(self, dims or None, correction=correction, keepdim=keepdim)


@kernel()
def aclnnVarMean(
    self: Tensor, dims: list[int], correction: int, keepdim: bool
) -> tuple[Tensor, Tensor]:
    return torch.var_mean(self, dims or None, correction=correction, keepdim=keepdim)


@kernel()
def aclnnStdMeanCorrection(
    self: Tensor, dims: list[int], correction: int, keepdim: bool
) -> tuple[Tensor, Tensor]:
    return torch.std_mean(self, dims or None, correction=correction, keepdim=keepdim)


@kernel()
def aclnnLinalgVectorNorm(
    self: Tensor, order: Scalar, dims: list[int], keepdim: bool, dtype: torch.dtype
) -> Tensor:
    return torch.linalg.vector_norm(self, order, dims or None, keepdim, dtype=dtype)


@kernel()
def aclnnNorm(self: Tensor, order: Scalar, dims: list[int], keepdim: bool, out: Out) -> None:
    store(out, aclnnLinalgVectorNorm(self, order, dims, keepdim, out.dtype))


@kernel()
def aclnnRenorm(self: Tensor, order: Scalar, dim: int, max_norm: Scalar) -> Tensor:
    if order != 0:
        return self.renorm(order, dim, max_norm)
    # CANN takes the count of nonzero elements for a norm, which torch does not.
    slices = self.movedim(dim, -1)
    counts = slices.ne(0).flatten(0, -2).sum(0)
    factors = torch.where(counts > max_norm, max_norm / (counts + 1e-7), 1)
    return (slices * factors).movedim(-1, dim)


@kernel()
def aclnnInplaceRenorm(self: Out, order: Scalar, dim: int, max_norm: Scalar) -> None:
    self.copy_(aclnnRenorm(self, order, dim, max_norm))


@kernel()
def aclnnHistc(self: Tensor, bins: int, low: Scalar, high: Scalar) -> Tensor:
    return (self if self.is_floating_point() else self.double()).histc(bins, low, high)


@kernel(trial=False)
def aclnnBincount(self: Tensor, weights: Tensor | None, min_length: int) -> Tensor:
    return self.bincount(weights, min_length)


@kernel()
def aclnnCumsum(self: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    return self.cumsum(dim, dtype=dtype)


@kernel()
def aclnnCumprod(self: Tensor, dim: Scalar, dtype: torch.dtype) -> Tensor:
    # int64 wraps round as the unsigned dtypes do.
    return self.cumprod(dim, dtype=torch.int64 if dtype in WIDE_UNSIGNED else dtype)


@kernel()
def aclnnCummax(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    return self.cummax(dim)


@kernel()
def aclnnCummin(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    return self.cummin(dim)
