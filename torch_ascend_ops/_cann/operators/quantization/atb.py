"""ATB's quantisation to int8, which is one kind of its elementwise operation."""

from torch import Tensor

from .. import Call, require_shape


class AtbQuantize(Call):
    prototypes = {"ElewiseOperation": "x scale _ out"}

    x: Tensor
    scale: Tensor
    out: Tensor

    def check(self) -> None:
        require_shape("the output", self.out, *self.x.shape)
        self.scale.expand(self.x.shape)
