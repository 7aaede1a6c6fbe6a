"""The gradients of batch and layer norm, for which torch trusts the shapes that it is given."""

import math

from torch import Tensor

from .. import Call, Maybe, given, require, require_shape


class BatchNormGradient(Call, of="aclnnBatchNormBackward"):
    grad: Tensor
    x: Tensor
    weight: Maybe
    running_mean: Maybe
    running_var: Maybe
    saved_mean: Maybe
    saved_spread: Maybe
    training: bool

    def check(self) -> None:
        require_shape("the gradient", self.grad, *self.x.shape)
        saved, running = (self.saved_mean, self.saved_spread), (self.running_mean, self.running_var)
        channels, read = self.x.shape[1], saved if self.training else running
        require_shape("weight", given(self.weight), channels)
        fits = all(each is not None and each.numel() == channels for each in read)
        require(fits or not self.x.numel(), f"each statistic needs {channels} elements")


class LayerNormGradient(Call, of="aclnnLayerNormBackward"):
    grad: Tensor
    x: Tensor
    shape: list[int]
    mean: Tensor
    rstd: Tensor

    def check(self) -> None:
        require_shape("the gradient", self.grad, *self.x.shape)
        rows = math.prod(self.x.shape[: self.x.dim() - len(self.shape)])
        fits = self.mean.numel() == self.rstd.numel() == rows
        require(fits or not self.x.numel(), f"mean and rstd need {rows} elements each")
