"""Activation functions of one element at a time. Most have only their rows."""

from .. import Call, require


class Gelu(Call):
    prototypes = {"aclnnGeluV2": "_ uses_tanh"}

    uses_tanh: int

    def check(self) -> None:
        require(self.uses_tanh in (0, 1), f"approximate must be 0 or 1, not {self.uses_tanh}")
