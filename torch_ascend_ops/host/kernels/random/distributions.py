"""Random numbers, as a function of the seed and the offset that torch_npu passes."""

import torch
from torch import Tensor

from ...math.seeding import generator_at
from ...math.unsigned import bits
from .. import Float32, Out, Scalar, UInt64, _value_checks, kernel, store


def _float_buffer(out: Tensor) -> Tensor:
    """Where to draw for `out`: itself, unless it holds integers or its layout would set the order."""
    if out.is_floating_point():
        return out.contiguous()
    return out.new_empty(out.shape, dtype=torch.float32)


@kernel(broadcasts=True)
def aclnnInplaceUniform(self: Out, low: float, high: float, seed: UInt64, offset: UInt64) -> None:
    self.copy_(_float_buffer(self).uniform_(low, high, generator=generator_at(seed, offset)))


@kernel(broadcasts=True)
def aclnnInplaceNormal(self: Out, mean: Float32, std: Float32, seed: int, offset: int) -> None:
    self.copy_(_float_buffer(self).normal_(mean, std, generator=generator_at(seed, offset)))


def _normal(mean: Tensor | float, std: Tensor | float, seed: int, offset: int, out: Tensor) -> None:
    out.copy_(_float_buffer(out).normal_(generator=generator_at(seed, offset)).mul_(std).add_(mean))


@kernel(broadcasts=True)
def aclnnNormalFloatFloat(mean: Float32, std: Float32, seed: int, offset: int, out: Out) -> None:
    _normal(mean, std, seed, offset, out)


@kernel(broadcasts=True)
def aclnnNormalFloatTensor(mean: Float32, std: Tensor, seed: int, offset: int, out: Out) -> None:
    _normal(mean, std, seed, offset, out)


@kernel(broadcasts=True)
def aclnnNormalTensorFloat(mean: Tensor, std: Float32, seed: int, offset: int, out: Out) -> None:
    _normal(mean, std, seed, offset, out)


@kernel(broadcasts=True)
def aclnnNormalTensorTensor(mean: Tensor, std: Tensor, seed: int, offset: int, out: Out) -> None:
    _normal(mean, std, seed, offset, out)


@kernel(broadcasts=True)
def aclnnInplaceRandom(self: Out, low: int, high: int, seed: int, offset: int) -> None:
    self.copy_(self.contiguous().random_(low, high, generator=generator_at(seed, offset)))


@kernel(broadcasts=True)
def aclnnInplaceRandomWithoutFromTo(self: Out, seed: int, offset: int) -> None:
    self.copy_(self.contiguous().random_(generator=generator_at(seed, offset)))


@kernel(broadcasts=True)
def aclnnInplaceBernoulli(self: Out, prob: Scalar, seed: int, offset: int) -> None:
    self.copy_(bits(self).contiguous().bernoulli_(prob, generator=generator_at(seed, offset)))


@kernel(broadcasts=True)
def aclnnInplaceBernoulliTensor(self: Out, prob: Tensor, seed: int, offset: int) -> None:
    self.copy_(bits(self).contiguous().bernoulli_(prob, generator=generator_at(seed, offset)))


@kernel(broadcasts=True)
def aclnnSimThreadExponential(self: Out, count: int, rate: float, seed: int, offset: int) -> None:
    self.copy_(self.contiguous().exponential_(rate, generator=generator_at(seed, offset)))


@kernel()
def aclnnRandperm(n: int, seed: int, offset: int, out: Out) -> None:
    store(out, torch.randperm(n, generator=generator_at(seed, offset), device=out.device))


@kernel(check=_value_checks.multinomial)
def aclnnMultinomial(self: Tensor, count: int, replacement: bool, seed: int, offset: int) -> Tensor:
    return self.multinomial(count, replacement, generator=generator_at(seed, offset))
