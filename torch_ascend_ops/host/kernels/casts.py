"""The conversions that kernels/host/ops/copy.cpp hands on: those of float8 and complex32."""

import torch
from torch import Tensor

from .._kernel import kernel
from .._types import Out


@kernel(broadcasts=True, has_cpp_entry=True)
def aclnnCast(self: Tensor, dtype: torch.dtype, out: Out) -> None:
    out.copy_(self)


@kernel(broadcasts=True, has_cpp_entry=True)
def aclnnInplaceCopy(self: Out, src: Tensor) -> None:
    self.copy_(src)
