"""Constant, reflection and replication padding. ATen composes circular padding from copies."""

import torch
from torch import Tensor
from torch.nn import functional

from ...math.autograd import linear_gradient
from ...math.unsigned import bits
from .. import Scalar, aclop, kernel, wide

_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate"}


@kernel()
def aclnnConstantPadNd(self: Tensor, pad: list[int], value: Scalar) -> Tensor:
    return torch.constant_pad_nd(self, pad, value)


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


@aclop("Pad", "PadV3", "MirrorPad", paddings_contiguous=True)
def _pad(x: Tensor, pads: Tensor, value: Tensor | None = None, mode: str = "constant") -> Tensor:
    """`pads` begins with the first dimension, and torch's margins with the last."""
    margins, mode = pads.view(-1, 2).flip(0).view(-1).tolist(), _MODES[mode.lower()]
    if mode == "constant":
        return torch.constant_pad_nd(x, margins, 0 if value is None else value.item())
    # torch takes no margins for the batch and the channels.
    return functional.pad(x, margins[: 2 * max(x.dim() - 2, 1)], mode)


@aclop("PadV3Grad", paddings_contiguous=True)
def _pad_grad(grad: Tensor, pads: Tensor, mode: str) -> Tensor:
    size = torch.tensor(grad.shape) - pads.view(-1, 2).sum(1)
    return linear_gradient(lambda x: _pad(x, pads, mode=mode), grad, size.tolist())
