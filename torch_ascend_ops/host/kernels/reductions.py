"""Reductions. An empty list of dims means all of them."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, REALS
from .._kernel import kernel


@kernel(dtypes=ALL)
def aclnnReduceSum(self: Tensor, dims: list[int], keepdim: bool, dtype: torch.dtype) -> Tensor:
    return self.sum(dims, keepdim, dtype=dtype)


@kernel(dtypes=REALS | BOOL)
def aclnnAmax(self: Tensor, dims: list[int], keepdim: bool) -> Tensor:
    return self.amax(dims, keepdim)
