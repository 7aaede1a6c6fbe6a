"""The gradient of distances, for which torch trusts the shapes that it is given."""

import torch
from torch import Tensor

from .. import Call, require, require_shape


class DistancesGradient(Call, of="aclnnCdistBackward"):
    grad: Tensor
    x1: Tensor
    x2: Tensor
    distances: Tensor

    def check(self) -> None:
        require(self.x1.shape[-1] == self.x2.shape[-1], "the points differ in their features")
        pairs = torch.broadcast_tensors(self.x1[..., None, :], self.x2[..., None, :, :])[0]
        require_shape("the gradient", self.grad, *pairs.shape[:-1])
        require_shape("the distances", self.distances, *pairs.shape[:-1])
