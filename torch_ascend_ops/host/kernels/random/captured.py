"""Random numbers inside a graph. Each replay finds a new seed and offset in two tensors.

The integer `offset` counts from the graph's start, so a replay draws what eager calls would.
"""

from torch import Tensor

from .. import Float32, Out, UInt64, kernel
from . import distributions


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


@kernel(broadcasts=True)
def aclnnStatelessExponentialTensor(
    self: Out, seed: Tensor, base: Tensor, offset: int, rate: float
) -> None:
    distributions.aclnnSimThreadExponential(self, self.numel(), rate, *_state(seed, base, offset))
