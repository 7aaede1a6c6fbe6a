"""Sorting, order statistics, searching and unique values."""

import torch
from torch import Tensor

from ...math.dtype_sets import WIDE_UNSIGNED
from ...math.unsigned import bits, sort_keys
from .. import Out, Scalar, _value_checks, kernel, store, store_resized

# aclnnUniqueConsecutive's `dim` for the flattened tensor.
_NO_DIM = 1000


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


@kernel()
def aclnnMedian(self: Tensor) -> Tensor:
    return self.median()


@kernel()
def aclnnMedianDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.median(dim, keepdim)


@kernel()
def aclnnNanMedian(self: Tensor) -> Tensor:
    return self.nanmedian()


@kernel()
def aclnnNanMedianDim(self: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    return self.nanmedian(dim, keepdim)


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


def _check_unique_dim(self: Tensor, _sort: bool, _wants: bool, dim: int, *outputs: Tensor) -> None:
    _value_checks.unique_along(self, dim, outputs[1])


def _check_consecutive(
    self: Tensor, wants_inverse: bool, _: bool, dim: int, *outputs: Tensor
) -> None:
    if dim == _NO_DIM:
        _value_checks.unique(self, False, wants_inverse, *outputs)
    else:
        _value_checks.unique_along(self, dim, outputs[1] if wants_inverse else None)


def _store_unique(
    found: tuple[Tensor, ...], values: Tensor, inverse: Tensor | None, counts: Tensor | None
) -> None:
    store_resized(values, found[0])
    if inverse is not None:
        store(inverse, found[1])
    if counts is not None:
        store_resized(counts, found[2])


@kernel(check=_value_checks.unique, resizes=True)
def aclnnUnique(self: Tensor, sort: bool, wants_inverse: bool, values: Out, inverse: Out) -> None:
    found = torch._unique(self, sort, wants_inverse)
    _store_unique(found, values, inverse if wants_inverse else None, None)


@kernel(check=_value_checks.unique, resizes=True)
def aclnnUnique2(
    self: Tensor,
    sort: bool,
    wants_inverse: bool,
    wants_counts: bool,
    values: Out,
    inverse: Out,
    counts: Out,
) -> None:
    found = torch._unique2(self, sort, wants_inverse, wants_counts)
    _store_unique(
        found, values, inverse if wants_inverse else None, counts if wants_counts else None
    )


@kernel(check=_check_unique_dim, resizes=True)
def aclnnUniqueDim(
    self: Tensor, sort: bool, wants_inverse: bool, dim: int, values: Out, inverse: Out, counts: Out
) -> None:
    found = torch.ops.aten.unique_dim(self, dim, sort, True, True)
    for pair in zip((values, inverse, counts), found, strict=True):
        store_resized(*pair)


@kernel(check=_check_consecutive, resizes=True)
def aclnnUniqueConsecutive(
    self: Tensor,
    wants_inverse: bool,
    wants_counts: bool,
    dim: int,
    values: Out,
    inverse: Out,
    counts: Out,
) -> None:
    found = torch.ops.aten.unique_consecutive(self, True, True, None if dim == _NO_DIM else dim)
    _store_unique(
        found, values, inverse if wants_inverse else None, counts if wants_counts else None
    )


@kernel()
def aclnnIsInTensorScalar(self: Tensor, candidate: Scalar, unique: bool, invert: bool) -> Tensor:
    return torch.isin(self, candidate, invert=invert)


@kernel()
def aclnnIsInScalarTensor(self: Scalar, candidates: Tensor, unique: bool, invert: bool) -> Tensor:
    return torch.isin(self, candidates, invert=invert)
