"""Rounding to a quantised grid, for quantisation-aware training. The mask marks what was in range."""

import torch
from torch import Tensor

from .. import Float32, kernel


def _snap(
    self: Tensor, scale: Tensor, zero_point: Tensor, low: int, high: int
) -> tuple[Tensor, Tensor]:
    levels = (self.float() / scale).round_().add_(zero_point).round_()
    return (levels.clamp(low, high) - zero_point) * scale, (levels >= low) & (levels <= high)


@kernel(broadcasts=True)
def aclnnFakeQuantPerTensorAffineCachemask(
    self: Tensor, scale: Tensor, zero_point: Tensor, enabled: Float32, low: int, high: int
) -> tuple[Tensor, Tensor]:
    if enabled < 1:
        return self, torch.ones_like(self, dtype=torch.bool)
    return _snap(self, scale.reshape(()), zero_point.reshape(()), low, high)


@kernel(broadcasts=True)
def aclnnFakeQuantPerChannelAffineCachemask(
    self: Tensor, scale: Tensor, zero_point: Tensor, axis: int, low: int, high: int
) -> tuple[Tensor, Tensor]:
    shape = [1] * self.dim()
    shape[axis] = self.shape[axis]
    return _snap(self, scale.reshape(shape), zero_point.reshape(shape), low, high)
