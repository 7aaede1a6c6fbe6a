"""ATB's RMS normalisation, whose result is int8."""

from torch import Tensor

from .. import Call, require, require_shape


class AtbRmsNorm(Call):
    prototypes = {"RmsNormOperation": "x gamma beta _ _ _ out"}

    x: Tensor
    gamma: Tensor
    beta: Tensor
    out: Tensor

    def check(self) -> None:
        require_shape("the output", self.out, *self.x.shape)
        fits = self.gamma.numel() == self.beta.numel() == self.x.shape[-1]
        require(fits, "gamma and beta must be as long as a row")
