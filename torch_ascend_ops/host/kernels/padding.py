"""Reflection and replication padding. ATen composes circular padding from copies."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, COMPLEX, DOUBLE, FLOATS, WIDE_UNSIGNED
from .._kernel import kernel
from ._chips import MoreOn950
from ._layers import wide
from ._unsigned import bits


def _declare(mode: str, rank: int) -> None:
    name = f"aclnn{mode.title()}Pad{rank}d"
    pad = getattr(torch.ops.aten, f"{mode}_pad{rank}d")
    pad_backward = getattr(torch.ops.aten, f"{mode}_pad{rank}d_backward")

    dtypes = MoreOn950(ALL, WIDE_UNSIGNED) if mode == "reflection" else ALL

    @kernel(name, dtypes=dtypes, max_rank=rank + 2)
    def forward(self: Tensor, padding: list[int]) -> Tensor:
        movable = self.byte() if self.dtype == torch.bool else bits(self)
        return pad(movable, padding).view(self.dtype)

    @kernel(f"{name}Backward", dtypes=FLOATS | DOUBLE | COMPLEX, max_rank=rank + 2)
    def backward(grad: Tensor, self: Tensor, padding: list[int]) -> Tensor:
        return pad_backward(wide(grad), wide(self), padding)


for _mode in ("reflection", "replication"):
    for _rank in (1, 2, 3):
        _declare(_mode, _rank)
