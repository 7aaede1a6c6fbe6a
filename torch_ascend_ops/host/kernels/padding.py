"""Reflection and replication padding. ATen composes circular padding from copies."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, COMPLEX, DOUBLE, FLOATS
from .._kernel import kernel
from ._layers import wide


def _declare(mode: str, rank: int) -> None:
    name = f"aclnn{mode.title()}Pad{rank}d"
    pad = getattr(torch.ops.aten, f"{mode}_pad{rank}d")
    pad_backward = getattr(torch.ops.aten, f"{mode}_pad{rank}d_backward")

    @kernel(name, dtypes=ALL, max_rank=rank + 2)
    def forward(self: Tensor, padding: list[int]) -> Tensor:
        return pad(self.byte() if self.dtype == torch.bool else self, padding)

    @kernel(f"{name}Backward", dtypes=FLOATS | DOUBLE | COMPLEX, max_rank=rank + 2)
    def backward(grad: Tensor, self: Tensor, padding: list[int]) -> Tensor:
        return pad_backward(wide(grad), wide(self), padding)


for _mode in ("reflection", "replication"):
    for _rank in (1, 2, 3):
        _declare(_mode, _rank)
