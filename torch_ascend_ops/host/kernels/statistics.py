"""Moments, norms, histograms and scans. An empty list of dims means all of them."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, FLOATS, INTEGERS, REALS, WIDE_UNSIGNED
from .._kernel import kernel, store
from .._types import Out, Scalar
from . import _value_checks


@kernel(dtypes=FLOATS)
def aclnnVarCorrection(self: Tensor, dims: list[int], correction: int, keepdim: bool) -> Tensor:
    return torch.var(self, dims or None, correction=correction, keepdim=keepdim)


@kernel(dtypes=FLOATS)
def aclnnStd(self: Tensor, dims: list[int], correction: int, keepdim: bool) -> Tensor:
    return torch.std(self, dims or None, correction=correction, keepdim=keepdim)


@kernel(dtypes=FLOATS)
def aclnnVarMean(
    self: Tensor, dims: list[int], correction: int, keepdim: bool
) -> tuple[Tensor, Tensor]:
    return torch.var_mean(self, dims or None, correction=correction, keepdim=keepdim)


@kernel(dtypes=FLOATS)
def aclnnStdMeanCorrection(
    self: Tensor, dims: list[int], correction: int, keepdim: bool
) -> tuple[Tensor, Tensor]:
    return torch.std_mean(self, dims or None, correction=correction, keepdim=keepdim)


@kernel(dtypes=FLOATS)
def aclnnLinalgVectorNorm(
    self: Tensor, order: Scalar, dims: list[int], keepdim: bool, dtype: torch.dtype
) -> Tensor:
    return torch.linalg.vector_norm(self, order, dims or None, keepdim, dtype=dtype)


@kernel(dtypes=FLOATS)
def aclnnNorm(self: Tensor, order: Scalar, dims: list[int], keepdim: bool, out: Out) -> None:
    store(out, aclnnLinalgVectorNorm(self, order, dims, keepdim, out.dtype))


@kernel(dtypes=FLOATS)
def aclnnRenorm(self: Tensor, order: Scalar, dim: int, max_norm: Scalar) -> Tensor:
    return self.renorm(order, dim, max_norm)


@kernel(dtypes=FLOATS)
def aclnnInplaceRenorm(self: Out, order: Scalar, dim: int, max_norm: Scalar) -> None:
    self.renorm_(order, dim, max_norm)


@kernel(dtypes=INTEGERS | {torch.float16, torch.float32})
def aclnnHistc(self: Tensor, bins: int, low: Scalar, high: Scalar) -> Tensor:
    return (self if self.is_floating_point() else self.double()).histc(bins, low, high)


@kernel(
    dtypes={"self": INTEGERS, "weights": (REALS | BOOL) - {torch.bfloat16}},
    check=_value_checks.bincount,
)
def aclnnBincount(self: Tensor, weights: Tensor | None, min_length: int) -> Tensor:
    return self.bincount(weights, min_length)


@kernel(dtypes={"out": ALL - BOOL})
def aclnnCumsum(self: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    return self.cumsum(dim, dtype=dtype)


@kernel(dtypes=REALS | WIDE_UNSIGNED)
def aclnnCumprod(self: Tensor, dim: Scalar, dtype: torch.dtype) -> Tensor:
    return self.cumprod(dim, dtype=dtype)


@kernel(dtypes=REALS | BOOL)
def aclnnCummax(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    return self.cummax(dim)


@kernel(dtypes=REALS | BOOL)
def aclnnCummin(self: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    return self.cummin(dim)
