"""aclop kernels that work along dimensions: reductions, scans and sorting."""

import functools
import math
from collections.abc import Callable

import torch
from torch import Tensor

from .. import aclop, aclop_table, store_resized

# torch_npu passes an infinite order as the largest or the least int32.
_INFINITE_ORDER = 2**31 - 1


def _product(x: Tensor, dims: list[int], keep_dims: bool) -> Tensor:
    return functools.reduce(lambda y, dim: y.prod(dim, True), dims or range(x.dim()), x)


def _along_tensor(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda x, dims, keep_dims: function(x, dims.view(-1).tolist(), keep_dims)


def _extreme(function: Callable[..., tuple[Tensor, Tensor]]) -> Callable[..., tuple[Tensor, ...]]:
    return lambda x, dimension, keep_dims: tuple(function(x, dimension, keep_dims))[::-1]


aclop_table(
    {
        "ArgMaxV2": lambda x, dim, keep_dims: x.argmax(int(dim), keep_dims),
        "ArgMin": lambda x, dim, keep_dims: x.argmin(int(dim), keep_dims),
        "Cumsum": lambda x, dim: x.cumsum(int(dim)),
        "Histogram": lambda x, **bins: torch.histc(x.double(), **bins),
        "ReduceAll": _along_tensor(torch.all),
        "ReduceAny": _along_tensor(torch.any),
        "ReduceLogSumExp": _along_tensor(torch.logsumexp),
        "ReduceMax": _along_tensor(torch.amax),
        "ReduceMean": _along_tensor(torch.mean),
        "ReduceMeanD": lambda x, axes, keep_dims: x.mean(axes, keep_dims),
        "ReduceMin": _along_tensor(torch.amin),
        "ReduceProd": _along_tensor(_product),
        "ReduceSum": _along_tensor(torch.sum),
        "SearchSorted": lambda edges, x, dtype, right: torch.searchsorted(edges, x, right=right),
        "SortV2": lambda x, axis, descending: x.sort(axis, descending).values,
    }
)
aclop_table(
    {
        "ArgMaxWithValue": _extreme(torch.max),
        "ArgMinWithValue": _extreme(torch.min),
        "Cummax": torch.cummax,
        "Cummin": lambda x, axis: x.cummin(axis),
        "Sort": lambda x, axis, descending: x.sort(dim=axis, descending=descending, stable=True),
        "TopKV2": lambda x, k, **options: x.topk(int(k), **options),
    },
    outputs=2,
)


@aclop("Cumprod", exclusive=False, reverse=False)
def _cumprod(x: Tensor, dim: Tensor) -> Tensor:
    return x.cumprod(int(dim))


@aclop("Bincount")
def _bincount(x: Tensor, size: Tensor, weights: Tensor) -> Tensor:
    return x.bincount(weights if weights.numel() else None, int(size))[: int(size)]


@aclop("LpNormReduceV2", epsilon=0)
def _sum_of_powers(x: Tensor, p: float, axes: list[int], keepdim: bool) -> Tensor:
    if abs(p) >= _INFINITE_ORDER:
        return (torch.amax if p > 0 else torch.amin)(x.abs(), axes, keepdim)
    return (x.abs() ** p if p else x != 0).sum(axes, keepdim)


@aclop("LpNormUpdateV2", epsilon=0)
def _root(x: Tensor, p: float) -> Tensor:
    return x ** (1 / p) if 0 < abs(p) < _INFINITE_ORDER else x


@aclop("Renorm")
def _renorm_factors(x: Tensor, p: float, maxnorm: float, dim: int, *, shape: torch.Size) -> Tensor:
    """The factor of each slice. An output with room for more has them at its start."""
    norms = x.movedim(dim, 0).reshape(x.size(dim), -1).norm(p, dim=1)
    factors = torch.where(norms > maxnorm, maxnorm / (norms + 1e-7), 1)
    return torch.constant_pad_nd(factors, [0, shape.numel() - len(factors)])


@aclop("ReduceStdWithMean", "ReduceStdV2Update")
def _spread(
    x: Tensor,
    mean: Tensor,
    dim: list[int],
    unbiased: bool,
    keepdim: bool,
    correction: int = 1,
    if_std: bool = True,
    invert: bool = False,
    epsilon: float = 0,
) -> Tensor:
    count = math.prod(x.size(each) for each in dim) if dim and x.dim() else x.numel()
    variance = (x - mean).square().sum(dim, keepdim) / max(count - correction * unbiased, 0)
    if invert:
        return (variance + epsilon).rsqrt()
    return variance.sqrt() if if_std else variance


def _store_unique(outs: tuple[Tensor, ...], results: tuple[Tensor, ...]) -> None:
    for out, result in zip(outs, results, strict=True):
        # torch_npu gives an output that it does not want no room.
        if out.numel() >= result.numel():
            store_resized(out, result)


@aclop("UniqueWithCountsAndSorting", resizes=True)
def _unique(
    x: Tensor, *outs: Tensor, sorted: bool, return_inverse: bool, return_counts: bool
) -> None:
    _store_unique(outs, torch._unique2(x, sorted, True, True))


@aclop("UniqueConsecutive", resizes=True)
def _unique_consecutive(
    x: Tensor, *outs: Tensor, return_idx: bool, return_counts: bool, axis: int | None = None
) -> None:
    _store_unique(outs, x.unique_consecutive(True, True, axis))


@aclop("UniqueWithCountsExt2", resizes=True)
def _unique_along(
    x: Tensor, dim: Tensor, *outs: Tensor, sorted: bool, return_inverse: bool
) -> None:
    values, inverse, counts = x.unique(sorted, True, True, int(dim))
    _store_unique(outs, (values, inverse, counts, inverse))
