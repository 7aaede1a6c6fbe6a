"""Selecting and gathering."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, INDICES, REALS
from .._kernel import kernel, store_resized
from .._types import Out
from ._tensors import WIDE_UNSIGNED


def _subscripts(indices: list[Tensor]) -> list[Tensor | None]:
    """A tensor list has no NULL, so an index of shape [0] stands for a whole dimension."""
    return [None if index.shape == (0,) else index for index in indices]


@kernel(dtypes=REALS | BOOL, reads_values=True)
def aclnnIndex(self: Tensor, indices: list[Tensor], out: Out) -> None:
    if out.numel():
        out.copy_(torch.ops.aten.index.Tensor(self, _subscripts(indices)))


@kernel(dtypes={"self": ALL | WIDE_UNSIGNED, "index": INDICES})
def aclnnIndexSelect(self: Tensor, dim: int, index: Tensor) -> Tensor:
    return self.index_select(dim, index)


@kernel(dtypes={"self": REALS | BOOL | WIDE_UNSIGNED, "index": INDICES})
def aclnnGather(self: Tensor, dim: int, index: Tensor) -> Tensor:
    return self.gather(dim, index.long())


@kernel(dtypes=REALS | BOOL, reads_values=True)
def aclnnMaskedSelect(self: Tensor, mask: Tensor, out: Out) -> None:
    store_resized(out, self.masked_select(mask.bool()))


@kernel(dtypes=REALS | BOOL, reads_values=True)
def aclnnNonzero(self: Tensor, out: Out) -> None:
    store_resized(out, self.nonzero())


@kernel(dtypes=REALS | BOOL | WIDE_UNSIGNED, reads_values=True)
def aclnnNonzeroV2(self: Tensor, out: Out) -> None:
    store_resized(out, self.nonzero().T)
