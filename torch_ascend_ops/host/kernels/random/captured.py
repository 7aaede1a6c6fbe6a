"""Random numbers inside a graph. Each replay finds a new seed and offset in two tensors.

The integer `offset` counts from the graph's start, so a replay draws what eager calls would.
"""

import torch
from torch import Tensor

from .. import Float32, Out, UInt64, _value_checks, kernel
from . import distributions, dropout


def _state(seed: Tensor, base: Tensor, offset: int) -> tuple[int, int]:
    return int(seed), int(base) + offset


@kernel(broadcasts=True)
def aclnnInplaceUniformTensor(
    self: Out, low: float, high: float, seed: Tensor, base: Tensor, offset: UInt64
) -> None:
    distributions.aclnnInplaceUniform(self, low, high, *_state(seed, base, offset))


@kernel(broadcasts=True)
def aclnnInplaceNormalTensor(
    self: Out, mean: Float32, std: Float32, seed: Tensor, base: Tensor, offset: int
) -> None:
    distributions.aclnnInplaceNormal(self, mean, std, *_state(seed, base, offset))


@kernel(broadcasts=True)
def aclnnInplaceRandomTensor(
    self: Out, low: int, high: int, seed: Tensor, base: Tensor, offset: int
) -> None:
    distributions.aclnnInplaceRandom(self, low, high, *_state(seed, base, offset))


@kernel(broadcasts=True)
def aclnnInplaceRandomWithoutFromToTensor(
    self: Out, seed: Tensor, base: Tensor, offset: int
) -> None:
    distributions.aclnnInplaceRandomWithoutFromTo(self, *_state(seed, base, offset))


def _check_multinomial(
    self: Tensor,
    count: int,
    replacement: bool,
    seed: Tensor,
    base: Tensor,
    offset: int,
    out: Tensor,
) -> None:
    _value_checks.multinomial(self, count, replacement, 0, offset, out)


@kernel(check=_check_multinomial)
def aclnnMultinomialTensor(
    self: Tensor, count: int, replacement: bool, seed: Tensor, base: Tensor, offset: int
) -> Tensor:
    return distributions.aclnnMultinomial(self, count, replacement, *_state(seed, base, offset))


@kernel(check=dropout.check_generation)
def aclnnDropoutGenMaskV2Tensor(
    shape: list[int],
    prob: float,
    seed: Tensor,
    base: Tensor,
    offset: int,
    prob_dtype: torch.dtype,
    out: Out,
) -> None:
    dropout.aclnnDropoutGenMask(shape, prob, *_state(seed, base, offset), out)


def _check_dropout(
    self: Tensor,
    noise_shape: object,
    prob: float,
    seed: Tensor,
    base: Tensor,
    offset: int,
    out: Tensor,
    mask: Tensor,
) -> None:
    dropout.check_v3(self, noise_shape, prob, 0, offset, out, mask)


@kernel(check=_check_dropout)
def aclnnDropoutV3Tensor(
    self: Tensor,
    noise_shape: Tensor | None,
    prob: float,
    seed: Tensor,
    base: Tensor,
    offset: int,
    out: Out,
    mask: Out,
) -> None:
    dropout.aclnnDropoutV3(self, noise_shape, prob, *_state(seed, base, offset), out, mask)


@kernel(broadcasts=True)
def aclnnStatelessExponentialTensor(
    self: Out, seed: Tensor, base: Tensor, offset: int, rate: float
) -> None:
    distributions.aclnnSimThreadExponential(self, self.numel(), rate, *_state(seed, base, offset))
