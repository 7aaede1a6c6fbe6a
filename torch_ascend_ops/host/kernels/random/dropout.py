"""Dropout. A mask has one bit for each element, lowest bit first, and a set bit keeps it."""

import numpy as np
import torch
from torch import Tensor

from ...._cann.operators.random.draws import DrawMask, Dropout
from .. import Out, kernel, require
from .distributions import generator_of


def draw(mask: Tensor, prob: float, generator: torch.Generator) -> None:
    kept = torch.empty(8 * mask.numel(), dtype=torch.bool).bernoulli_(1 - prob, generator=generator)
    mask.copy_(torch.from_numpy(np.packbits(kept.numpy(), bitorder="little")).view(mask.shape))


@kernel(trial=False)
def draw_mask(call: DrawMask) -> None:
    draw(call.mask, call.prob, generator_of(call))


@kernel(trial=False)
def aclnnDropoutV3Grad(grad: Tensor, mask: Tensor, scale: float, out: Out) -> None:
    kept = np.unpackbits(mask.numpy(), count=grad.numel(), bitorder="little")
    torch.mul(grad, torch.from_numpy(kept).view(grad.shape), out=out).mul_(scale)


@kernel(trial=False)
def aclnnDropoutDoMask(self: Tensor, mask: Tensor, prob: float, out: Out) -> None:
    aclnnDropoutV3Grad(self, mask, 1 / (1 - prob) if prob < 1 else 0, out)


@kernel(trial=False)
def dropout(call: Dropout) -> None:
    require(call.noise_shape is None, "the host runtime does not implement a noise shape")
    draw(call.mask, call.prob, generator_of(call))
    aclnnDropoutDoMask(call.x, call.mask, call.prob, call.out)
