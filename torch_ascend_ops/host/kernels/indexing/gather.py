"""Selecting and gathering."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...math.subscripts import subscripts
from ...math.unsigned import bits
from .. import Int32, Out, _value_checks, kernel, store, store_resized


@kernel(check=_value_checks.index)
def aclnnIndex(self: Tensor, indices: list[Tensor], out: Out) -> None:
    if out.numel():
        store(out, torch.ops.aten.index.Tensor(self, subscripts(self, indices)))


@kernel()
def aclnnIndexSelect(self: Tensor, dim: int, index: Tensor) -> Tensor:
    return bits(self).index_select(dim, index).view(self.dtype)


@kernel()
def aclnnGather(self: Tensor, dim: int, index: Tensor) -> Tensor:
    return bits(self).gather(dim, index.long()).view(self.dtype)


@kernel(check=_value_checks.masked_select, resizes=True)
def aclnnMaskedSelect(self: Tensor, mask: Tensor, out: Out) -> None:
    store_resized(out, bits(self).masked_select(mask.bool()).view(self.dtype))


def _nonzero(self: Tensor) -> Tensor:
    if self.dtype is torch.bool and self.dim() == 1:
        # NumPy skips through a mask many times as quickly.
        return torch.from_numpy(self.numpy().nonzero()[0])[:, None]
    return bits(self).nonzero()


@kernel(check=_value_checks.nonzero, resizes=True)
def aclnnNonzero(self: Tensor, out: Out) -> None:
    store_resized(out, _nonzero(self))


@kernel(check=_value_checks.nonzero, resizes=True)
def aclnnNonzeroV2(self: Tensor, out: Out) -> None:
    store_resized(out, _nonzero(self).T)


@kernel()
def aclnnGatherV3(self: Tensor, dim: int, index: Tensor, batch_dims: int, mode: int) -> Tensor:
    if batch_dims:
        pairs = zip(self, index, strict=True)
        dim = dim % self.dim() - 1
        return torch.stack([aclnnGatherV3(x, dim, i, batch_dims - 1, mode) for x, i in pairs])
    return self.index_select(dim, index.flatten()).unflatten(dim, index.shape or (1,))


@kernel()
def aclnnTake(self: Tensor, index: Tensor) -> Tensor:
    return bits(self).take(index.long()).view(self.dtype)


@kernel()
def aclnnOneHot(self: Tensor, classes: Int32, on: Tensor, off: Tensor, axis: int) -> Tensor:
    """An index outside the classes gives a row that is all `off`."""
    is_hot = self.long().unsqueeze(-1) == torch.arange(classes, device=self.device)
    return torch.where(is_hot, on, off).movedim(-1, axis)


@kernel()
def aclnnStridedSlice(
    self: Tensor,
    begin: list[int],
    end: list[int],
    strides: list[int],
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> Tensor:
    """TensorFlow's strided_slice: bit i of a mask says what subscript i is."""
    items: list[Any] = []
    for position, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        bit = 1 << position
        if ellipsis_mask & bit:
            items.append(...)
        elif new_axis_mask & bit:
            items.append(None)
        elif shrink_axis_mask & bit:
            items.append(start)
        else:
            items.append(
                slice(None if begin_mask & bit else start, None if end_mask & bit else stop, step)
            )
    # NumPy takes negative steps, which torch does not.
    positions = np.arange(self.numel()).reshape(self.shape)[tuple(items)]
    return aclnnTake(self, torch.tensor(np.array(positions), device=self.device))
