"""Sorting, order statistics, searching and unique values."""

import torch
from torch import Tensor

from ...._cann.operators.reductions.counting import Unique
from ...math.unsigned import WIDE_UNSIGNED, bits, sort_keys
from .. import Operation, Scalar, aten, kernel, store, store_resized


@kernel()
def aclnnSort(self: Tensor, stable: bool, dim: int, descending: bool) -> tuple[Tensor, Tensor]:
    return self.sort(stable=stable, dim=dim, descending=descending)


@kernel()
def aclnnTopk(self: Tensor, k: int, dim: int, largest: bool, sort: bool) -> tuple[Tensor, Tensor]:
    if self.dtype in WIDE_UNSIGNED:
        indices = sort_keys(self).topk(k, dim, largest, sort).indices
        return bits(self).gather(dim, indices).view(self.dtype), indices
    return self.topk(k, dim, largest, sort)


@kernel()
def aclnnKthvalue(self: Tensor, k: int, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    if self.dtype in WIDE_UNSIGNED:
        keys, indices = sort_keys(self).kthvalue(k, dim, keepdim)
        # Making keys twice gives the values back.
        return sort_keys(keys.view(self.dtype)).view(self.dtype), indices
    return self.kthvalue(k, dim, keepdim)


_BY_ORDER = {
    f"aclnn{name}": getattr(torch, name.lower()) for name in ("Max", "Min", "Median", "NanMedian")
}


@kernel(each=_BY_ORDER)
def of_all(operation: Operation, self: Tensor) -> Tensor:
    return operation(self)


@kernel(each={f"{name}Dim": operation for name, operation in _BY_ORDER.items()})
def along(operation: Operation, self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return operation(self, dim, keepdim)


@kernel()
def aclnnSearchSorted(
    sequence: Tensor, self: Tensor, out_int32: bool, right: bool, sorter: Tensor | None
) -> Tensor:
    # torch warns of any other layout.
    sorter = None if sorter is None else sorter.contiguous()
    return torch.searchsorted(sequence.contiguous(), self.contiguous(), right=right, sorter=sorter)


@kernel()
def aclnnSearchSorteds(
    sequence: Tensor, self: Scalar, out_int32: bool, right: bool, sorter: Tensor | None
) -> Tensor:
    return torch.searchsorted(sequence.contiguous(), self, right=right, sorter=sorter)


@kernel()
def aclnnBucketize(self: Tensor, boundaries: Tensor, out_int32: bool, right: bool) -> Tensor:
    return aclnnSearchSorted(boundaries, self, out_int32, right, None)


@kernel(resizes=True)
def unique(call: Unique) -> None:
    store_inverse = store
    if call.operator == "aclnnUniqueConsecutive":
        found = aten.unique_consecutive(call.x, True, True, None if call.is_flat else call.dim)
    elif call.is_flat:
        found = aten._unique2(call.x, call.sort, call.wants_inverse, call.wants_counts)
    else:
        found = aten.unique_dim(call.x, call.dim, call.sort, True, True)
        store_inverse = store_resized
    store_resized(call.values, found[0])
    if call.wants_inverse:
        store_inverse(call.inverse, found[1])
    if call.wants_counts:
        store_resized(call.counts, found[2])


@kernel()
def aclnnIsInTensorScalar(self: Tensor, candidate: Scalar, unique: bool, invert: bool) -> Tensor:
    return torch.isin(self, candidate, invert=invert)


@kernel()
def aclnnIsInScalarTensor(self: Scalar, candidates: Tensor, unique: bool, invert: bool) -> Tensor:
    return torch.isin(self, candidates, invert=invert)
