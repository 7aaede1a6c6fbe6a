"""The conversions that kernels/host/ops/copy.cpp hands on: those of the narrow floats and complex32."""

import torch
from torch import Tensor

from ...._common.dtypes import NARROW_ACL_DTYPES
from ...math.quantization import decode, store_quantized
from .. import Out, aclop, kernel, put, store

_NARROW = frozenset(NARROW_ACL_DTYPES.values())


@kernel(has_cpp_entry=True)
def aclnnCast(self: Tensor, dtype: torch.dtype, out: Out) -> None:
    values = decode(self) if self.dtype in _NARROW else self
    if dtype in _NARROW:
        store_quantized(out, values.float())
    else:
        store(out, values)


@kernel(broadcasts=True, has_cpp_entry=True)
def aclnnInplaceCopy(self: Out, src: Tensor) -> None:
    self.copy_(src)


aclop("Cast", writes=True)(lambda x, out, dst_type: put(out, x))
