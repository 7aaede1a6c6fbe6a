"""Reductions, in the dtypes that HCCL takes and that Gloo or CPU torch does not."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.distributed import ReduceOp

from .communicator import Reduction

GLOO_REDUCTIONS = {
    Reduction.SUM: ReduceOp.SUM,
    Reduction.PRODUCT: ReduceOp.PRODUCT,
    Reduction.MAX: ReduceOp.MAX,
    Reduction.MIN: ReduceOp.MIN,
}
NOT_REDUCED_BY_GLOO = (torch.int16, torch.uint64)

_COMBINE: dict[Reduction, Callable[[Tensor, Tensor], Tensor]] = {
    Reduction.SUM: torch.add,
    Reduction.PRODUCT: torch.mul,
    Reduction.MAX: torch.maximum,
    Reduction.MIN: torch.minimum,
}


def reduce_into(out: Tensor, pieces: Sequence[Tensor], reduction: Reduction) -> None:
    """In the pieces' order, so that every rank gets the same rounding."""
    if out.dtype != torch.uint64:
        out.copy_(functools.reduce(_COMBINE[reduction], pieces))
        return
    # Sums and products have int64's bits. So has the order, once the top bit is flipped.
    flip = -(2**63) if reduction in (Reduction.MAX, Reduction.MIN) else 0
    signed = out.view(torch.int64)
    reduce_into(signed, [piece.view(torch.int64) ^ flip for piece in pieces], reduction)
    signed ^= flip
