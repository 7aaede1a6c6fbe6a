"""Dropout by a mask that has a byte for each element, and may be padded."""

import torch
from torch import Tensor


def dropped(x: Tensor, mask: Tensor, keep: Tensor | float) -> Tensor:
    return torch.where(mask.view(-1)[: x.numel()].view(x.shape).bool(), x / keep, 0)
