"""Dropout, and drawing from categories. A mask has one bit for each element."""

import math

import torch
from torch import Tensor

from .. import Call, Maybe, Out, require, require_shape

_MASK_ALIGNMENT = 128


class Seeded(Call):
    seed: int
    offset: int


class Captured(Seeded):
    """Inside a graph, where each replay finds a new seed and offset in two tensors."""

    seed: Tensor  # type: ignore[assignment]
    base: Tensor


def _check_mask(mask: Tensor, count: int, prob: float) -> None:
    require(0 <= prob <= 1, f"the probability must be between 0 and 1, not {prob}")
    require(mask.dtype != torch.bool, "the mask holds bits, not bools")
    needed, given = math.ceil(count / _MASK_ALIGNMENT) * _MASK_ALIGNMENT // 8, mask.numel()
    require(given == needed, f"the mask of {count} elements has {needed} bytes, not {given}")


class DrawMask(Seeded):
    prototypes = {
        "aclnnDropoutGenMask": "shape prob seed offset mask",
        "aclnnDropoutGenMaskV2": "shape prob seed offset prob_dtype mask",
    }

    shape: list[int]
    prob: float
    prob_dtype: torch.dtype = torch.float32
    mask: Out

    def check(self) -> None:
        _check_mask(self.mask, math.prod(self.shape), self.prob)


class CapturedDrawMask(Captured, DrawMask):
    prototypes = {"aclnnDropoutGenMaskV2Tensor": "shape prob seed base offset prob_dtype mask"}


class ApplyMask(Call):
    prototypes = {"aclnnDropoutDoMask": "x mask prob out", "aclnnDropoutV3Grad": "x mask _ out"}

    x: Tensor
    mask: Tensor
    prob: float = 0
    out: Out

    def check(self) -> None:
        _check_mask(self.mask, self.x.numel(), self.prob)
        require_shape("out", self.out, *self.x.shape)


class Dropout(Seeded, ApplyMask):
    prototypes = {"aclnnDropoutV3": "x noise_shape prob seed offset out mask"}

    noise_shape: Maybe
    mask: Out


class CapturedDropout(Captured, Dropout):
    prototypes = {"aclnnDropoutV3Tensor": "x noise_shape prob seed base offset out mask"}


class Multinomial(Seeded):
    prototypes = {"aclnnMultinomial": "x count replacement seed offset"}

    x: Tensor
    count: int
    replacement: bool

    def check(self) -> None:
        require(self.x.dim() > 0, "self has rank 0")
        require(self.count > 0, f"cannot draw {self.count} samples")
        require(
            self.replacement or self.count <= self.x.size(-1),
            f"cannot draw {self.count} of {self.x.size(-1)} categories without replacement",
        )


class CapturedMultinomial(Captured, Multinomial):
    prototypes = {"aclnnMultinomialTensor": "x count replacement seed base offset"}
