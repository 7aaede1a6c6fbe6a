"""Random numbers, as a function of the seed and the offset that torch_npu passes."""

from typing import Any

import torch
from torch import Tensor

from ...._cann.operators.random.draws import Captured, Multinomial, Seeded
from ...math.seeding import generator_at
from ...math.unsigned import bits
from .. import Float32, Out, Scalar, UInt64, kernel, store


def generator_of(call: Seeded) -> torch.Generator:
    base = int(call.base) if isinstance(call, Captured) else 0
    return generator_at(int(call.seed), base + call.offset)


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


def _declare_normal(name: str, mean_type: Any, std_type: Any) -> None:
    @kernel(name, broadcasts=True)
    def normal(mean: mean_type, std: std_type, seed: int, offset: int, out: Out) -> None:
        drawn = _float_buffer(out).normal_(generator=generator_at(seed, offset))
        out.copy_(drawn.mul_(std).add_(mean))


_declare_normal("aclnnNormalFloatFloat", Float32, Float32)
_declare_normal("aclnnNormalFloatTensor", Float32, Tensor)
_declare_normal("aclnnNormalTensorFloat", Tensor, Float32)
_declare_normal("aclnnNormalTensorTensor", Tensor, Tensor)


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


@kernel(trial=False)
def multinomial(call: Multinomial) -> Tensor:
    return call.x.multinomial(call.count, call.replacement, generator=generator_of(call))
