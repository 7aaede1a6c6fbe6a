"""Dropout. A mask has one bit for each element, lowest bit first, and a set bit keeps it."""

import math

import numpy as np
import torch
from torch import Tensor

from ...math.seeding import generator_at
from .. import Out, kernel

_MASK_ALIGNMENT = 128


def _check_mask(mask: Tensor, count: int, prob: float) -> None:
    if not 0 <= prob <= 1:
        raise ValueError(f"the probability must be between 0 and 1, not {prob}")
    needed = math.ceil(count / _MASK_ALIGNMENT) * _MASK_ALIGNMENT // 8
    if mask.numel() != needed:
        raise ValueError(f"the mask of {count} elements has {needed} bytes, not {mask.numel()}")


def check_generation(shape: list[int], prob: float, *rest: Tensor) -> None:
    _check_mask(rest[-1], math.prod(shape), prob)


def _check_application(self: Tensor, mask: Tensor, prob: float, out: Tensor) -> None:
    _check_mask(mask, self.numel(), prob)
    if out.shape != self.shape:
        raise ValueError(f"out has shape {list(out.shape)}, not {list(self.shape)}")


def _draw(mask: Tensor, prob: float, seed: int, offset: int) -> None:
    kept = torch.empty(8 * mask.numel(), dtype=torch.bool)
    kept.bernoulli_(1 - prob, generator=generator_at(seed, offset))
    mask.copy_(torch.from_numpy(np.packbits(kept.numpy(), bitorder="little")).view(mask.shape))


def _apply(self: Tensor, mask: Tensor, scale: float, out: Tensor) -> None:
    kept = np.unpackbits(mask.numpy(), count=self.numel(), bitorder="little")
    torch.mul(self, torch.from_numpy(kept).view(self.shape), out=out).mul_(scale)


@kernel(check=check_generation)
def aclnnDropoutGenMask(shape: list[int], prob: float, seed: int, offset: int, out: Out) -> None:
    _draw(out, prob, seed, offset)


@kernel(check=check_generation)
def aclnnDropoutGenMaskV2(
    shape: list[int], prob: float, seed: int, offset: int, prob_dtype: torch.dtype, out: Out
) -> None:
    _draw(out, prob, seed, offset)


@kernel(check=_check_application)
def aclnnDropoutDoMask(self: Tensor, mask: Tensor, prob: float, out: Out) -> None:
    _apply(self, mask, 1 / (1 - prob) if prob < 1 else 0, out)


@kernel(check=lambda grad, mask, scale, out: _check_application(grad, mask, 0, out))
def aclnnDropoutV3Grad(grad: Tensor, mask: Tensor, scale: float, out: Out) -> None:
    _apply(grad, mask, scale, out)


def check_v3(
    self: Tensor,
    noise_shape: object,
    prob: float,
    seed: int,
    offset: int,
    out: Tensor,
    mask: Tensor,
) -> None:
    if noise_shape is not None:
        raise ValueError("the host runtime does not implement a noise shape")
    _check_application(self, mask, prob, out)


@kernel(check=check_v3)
def aclnnDropoutV3(
    self: Tensor,
    noise_shape: Tensor | None,
    prob: float,
    seed: int,
    offset: int,
    out: Out,
    mask: Out,
) -> None:
    _draw(mask, prob, seed, offset)
    aclnnDropoutDoMask(self, mask, prob, out)
