"""Tensors made from a few numbers."""

from torch import Tensor

from .. import Call, Scalar, require


class Fill(Call):
    prototypes = {"aclnnInplaceFillTensor": "_ value"}

    value: Tensor

    def check(self) -> None:
        shape = list(self.value.shape)
        require(self.value.numel() == 1, f"value must hold one element, but has shape {shape}")


class Progression(Call):
    prototypes = {"aclnnArange": "_ _ step", "aclnnRange": "_ _ step"}

    step: Scalar

    def check(self) -> None:
        require(self.step != 0, "step must not be 0")
