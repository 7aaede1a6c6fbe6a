"""Deformable convolution, which samples the image at shifted taps."""

from torch import Tensor

from .. import Call, Maybe, require, require_shape

_WINDOW = "taps stride padding dilation groups offset_groups modulated"


class Deformable(Call):
    x: Tensor
    weight: Tensor
    # Its channels are all the shifts in x, then those in y, then the weights, each as [group, tap].
    offset: Tensor
    taps: list[int]
    stride: list[int]
    padding: list[int]
    dilation: list[int]
    groups: int
    offset_groups: int
    modulated: bool

    def check(self) -> None:
        taps, stride, padding, dilation = self.taps, self.stride, self.padding, self.dilation
        require(self.modulated, "modulated must be true")
        require(len(stride) == len(padding) == len(dilation) == 4, "an attribute needs 4 values")
        require(stride[:2] == dilation[:2] == [1, 1], "stride and dilation must begin with 1, 1")
        require_shape("weight", self.weight, *self.weight.shape[:2], *taps)
        batch, _, *sides = self.x.shape
        counts = []
        for axis, side in enumerate(sides):
            reach = (taps[axis] - 1) * dilation[2 + axis] - sum(padding[2 * axis : 2 * axis + 2])
            counts.append((side - reach - 1) // stride[2 + axis] + 1)
        channels = 3 * self.offset_groups * taps[0] * taps[1]
        require_shape("offset", self.offset, batch, channels, *counts)


class DeformableConvolution(Deformable):
    prototypes = {"aclnnDeformableConv2d": f"x weight offset bias {_WINDOW}"}

    bias: Maybe


class DeformableGradient(Deformable):
    prototypes = {"aclnnDeformableConv2dBackward": f"x grad samples weight offset {_WINDOW}"}

    grad: Tensor
    samples: Tensor

    def check(self) -> None:
        super().check()
        sides = (count * taps for count, taps in zip(self.offset.shape[2:], self.taps, strict=True))
        require_shape("offsetOut", self.samples, *self.x.shape[:2], *sides)
