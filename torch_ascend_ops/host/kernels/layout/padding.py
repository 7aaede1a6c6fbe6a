"""Constant, reflection and replication padding. ATen composes circular padding from copies."""

import torch
from torch import Tensor
from torch.nn import functional

from ...math.autograd import linear_gradient
from ...math.unsigned import bits
from .. import Scalar, aclop, aten, kernel, wide

_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate"}
# ATen's name for each operator.
_FROM_EDGES = {
    f"aclnn{mode.title()}Pad{rank}d": f"{mode}_pad{rank}d"
    for mode in ("reflection", "replication")
    for rank in (1, 2, 3)
}


@kernel()
def aclnnConstantPadNd(self: Tensor, pad: list[int], value: Scalar) -> Tensor:
    return torch.constant_pad_nd(self, pad, value)


@kernel(each=_FROM_EDGES)
def from_edges(name: str, self: Tensor, padding: list[int]) -> Tensor:
    movable = self.byte() if self.dtype == torch.bool else bits(self)
    return getattr(aten, name)(movable, padding).view(self.dtype)


@kernel(each={f"{ours}Backward": f"{name}_backward" for ours, name in _FROM_EDGES.items()})
def from_edges_gradient(name: str, grad: Tensor, self: Tensor, padding: list[int]) -> Tensor:
    return getattr(aten, name)(wide(grad), wide(self), padding)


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
