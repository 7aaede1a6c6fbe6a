"""Embedding tables and bags."""

import torch
from torch import Tensor

from .. import Out, UInt64, kernel, store

_MAX_MODE = 2


@kernel()
def aclnnEmbedding(weight: Tensor, indices: Tensor) -> Tensor:
    return torch.embedding(weight, indices)


@kernel()
def aclnnEmbeddingDenseBackward(
    grad: Tensor, indices: Tensor, rows: UInt64, padding: UInt64, scale_by_frequency: bool
) -> Tensor:
    # "No padding" is -1, which arrives unsigned.
    padding = padding if padding < rows else -1
    return torch.ops.aten.embedding_dense_backward(
        grad, indices.long(), rows, padding, scale_by_frequency
    )


@kernel(trial=False)
def aclnnEmbeddingRenorm(self: Out, indices: Tensor, max_norm: float, order: float) -> None:
    torch.embedding_renorm_(self, indices, max_norm, order)


@kernel(trial=False)
def aclnnEmbeddingBag(
    weight: Tensor,
    indices: Tensor,
    offsets: Tensor,
    scale_by_frequency: bool,
    mode: int,
    sparse: bool,
    sample_weights: Tensor | None,
    has_last_offset: bool,
    padding: int,
    out: Out,
    bag_of_index: Out,
    bag_sizes: Out,
    max_indices: Out,
) -> None:
    indices, offsets = indices.long().contiguous(), offsets.long().contiguous()
    result, _, _, winners = torch.ops.aten._embedding_bag(
        weight, indices, offsets, False, mode, False, sample_weights, has_last_offset, padding
    )
    store(out, result)
    # The backward pass reads the rest. torch's own are left out in some modes, and sized otherwise.
    starts = offsets[: len(out)]
    bags = torch.searchsorted(starts, torch.arange(len(indices), device="cpu"), right=True) - 1
    if bag_of_index.numel():
        store(bag_of_index, bags)
    store(bag_sizes, bags[(indices != padding) & (bags >= 0)].bincount(minlength=len(bag_sizes)))
    if mode == _MAX_MODE:
        store(max_indices, winners)
    else:
        max_indices.zero_()
