"""Reflection and replication padding. ATen composes circular padding from copies."""

import torch
from torch import Tensor

from ...math.unsigned import bits
from .. import kernel, wide


def _declare(mode: str, rank: int) -> None:
    name = f"aclnn{mode.title()}Pad{rank}d"
    pad = getattr(torch.ops.aten, f"{mode}_pad{rank}d")
    pad_backward = getattr(torch.ops.aten, f"{mode}_pad{rank}d_backward")

    @kernel(name)
    def forward(self: Tensor, padding: list[int]) -> Tensor:
        movable = self.byte() if self.dtype == torch.bool else bits(self)
        return pad(movable, padding).view(self.dtype)

    @kernel(f"{name}Backward")
    def backward(grad: Tensor, self: Tensor, padding: list[int]) -> Tensor:
        return pad_backward(wide(grad), wide(self), padding)


for _mode in ("reflection", "replication"):
    for _rank in (1, 2, 3):
        _declare(_mode, _rank)
