"""ATB's linear operation, in the one form that torch_npu uses: it adds x.T @ weight to a sum."""

from torch import Tensor

from .. import Call, require


class AtbLinear(Call, of="LinearOperation"):
    x: Tensor
    weight: Tensor
    total: Tensor

    def check(self) -> None:
        shape, given = [self.x.shape[-1], self.weight.shape[-1]], list(self.total.shape)
        require(self.x.shape[:-1] == self.weight.shape[:-1], "x and weight must have the same rows")
        require(given[-2:] == shape, f"the sum is {given}, not {shape}")
