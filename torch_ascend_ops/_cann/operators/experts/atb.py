"""ATB's choice of experts. It keeps the groups of them whose best few scores have the largest sums."""

from torch import Tensor

from .. import ON_910B, Broken, Call, Faults, Maybe, Out, limit, require, require_shape

_SIGMOID = 8


class GroupChoice(Call):
    x: Tensor
    groups: int
    kept: int
    summed: int

    def check(self) -> None:
        experts, groups, summed = self.x.shape[1], self.groups, self.summed
        require(groups > 0 == experts % groups, f"{experts} experts do not make {groups} groups")
        require(1 <= self.kept <= groups, f"{self.kept} of {groups} groups cannot be kept")
        require(1 <= summed <= experts // groups, f"a group does not have {summed} experts")


class GroupTopk(GroupChoice):
    prototypes = {"GroupTopkOperation": "x numbers groups kept summed out"}

    # 0, 1, 2 and so on, which the chip's sort needs.
    numbers: Tensor
    out: Out


class ExpertChoice(GroupChoice):
    prototypes = {
        "AtbFusedAddTopkDiv": """
            x bias copies placement groups kept summed k activation normalises scale maps weights
            experts"""
    }

    bias: Tensor
    copies: Maybe
    placement: Maybe
    k: int
    activation: int
    normalises: bool
    scale: float
    maps: bool
    weights: Out
    experts: Out

    def check(self) -> None:
        require(self.activation == _SIGMOID, "the activation must be the sigmoid")
        super().check()
        fits = self.bias.shape == self.x.shape[1:] and 0 < self.k <= self.x.shape[1]
        require(fits, "add_num or k does not fit x")
        for out in (self.weights, self.experts):
            require_shape("an output", out, len(self.x), self.k)
        if self.maps and (self.copies is None or self.placement is None):
            raise ValueError("the mapping needs its tensors")

    @limit(ON_910B, source="Ascend/op-plugin: op_plugin/python/atb/_atb_api_docs.py")
    def experts_in_a_group(self) -> Faults:
        if (count := self.x.shape[1] // self.groups) > 32:
            yield Broken(f"a group has {count} experts; the limit is 32", "Use more groups")
