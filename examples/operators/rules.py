"""What ops.yaml cannot say as data."""

from collections.abc import Sequence

import torch
from torch import Tensor


def topk_outputs(self: Tensor, k: int, dim: int, largest: bool) -> tuple[Tensor, Tensor]:
    shape = list(self.shape)
    if shape:
        shape[dim] = k
    return self.new_empty(shape), self.new_empty(shape, dtype=torch.int64)


def lerp_gradients(grads: Sequence[Tensor], weight: float) -> tuple[list[Tensor], list[Tensor]]:
    return [grad * (1 - weight) for grad in grads], [grad * weight for grad in grads]
