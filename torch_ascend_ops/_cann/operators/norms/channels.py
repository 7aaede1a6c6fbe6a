"""Group and batch normalisation, of an x that is [batch, channel, ...].

Batch normalisation, like layer normalisation, takes any size that torch does.
"""

from torch import Tensor

from ...checks import require, require_count, require_shape, up_to, within
from ...chips import ABOVE_310P, ON_910B
from .. import Broken, Call, Faults, Float32, Maybe, Out, limit

_ROOT = "hicann/ops-nn: norm"
_GROUP_BACKWARD = f"{_ROOT}/group_norm_grad/op_host/op_api/aclnn_group_norm_backward.cpp"


class GroupNorm(Call):
    prototypes = {"aclnnGroupNorm": "_ _ _ _ _ _ _ eps"}

    eps: float

    @limit(source=f"{_ROOT}/group_norm/op_host/op_api/aclnn_group_norm.cpp")
    def positive_eps(self) -> Faults:
        if self.eps <= 0:
            yield Broken(f"eps is {self.eps}; it must be above 0", "Use a tiny one, such as 1e-12")


class GroupNormGradient(Call):
    prototypes = {"aclnnGroupNormBackward": "_ _ _ _ _ _ channels _ groups"}

    channels: int
    groups: int

    @limit(ABOVE_310P, source=f"{_GROUP_BACKWARD}, and group_norm_grad_tiling_arch35.cpp")
    def group_size(self) -> Faults:
        if (size := self.channels // self.groups) > 8000:
            yield Broken(
                f"a group has {size} channels; for the gradient, the limit is 8000",
                "Use more groups, or layer_norm for one group",
            )

    @limit(ON_910B, source=_GROUP_BACKWARD)
    def channel_count(self) -> Faults:
        if self.channels > 240_000:
            yield Broken(
                f"there are {self.channels} channels; for the gradient, the limit is 240000",
                "Split the groups over several calls",
            )


class ActivatedGroupNorm(Call):
    prototypes = {
        "aclnnGroupNormSilu": "x _ _ groups",
        "aclnnGroupNormSwish": "x _ _ groups layout",
        "aclnnGroupNormSwishGrad": "grad _ _ x _ _ groups layout",
    }

    grad: Maybe = None
    x: Tensor
    groups: int
    layout: str | None = None

    def check(self) -> None:
        channels, groups = self.x.shape[1], self.groups
        require(self.layout in (None, "", "NCHW"), f"the data format is {self.layout}, not NCHW")
        require(groups > 0 == channels % groups, f"{channels} channels do not make {groups} groups")
        require_shape("the gradient", self.grad, *self.x.shape)

    @limit(
        ON_910B,
        source=f"{_ROOT}/group_norm_swish_grad/docs/aclnnGroupNormSwishGrad.md",
        operators=["aclnnGroupNormSwishGrad"],
    )
    def channels_in_a_group(self) -> Faults:
        return within("a group's number of channels", self.x.shape[1] // self.groups, up_to(4000))


class BatchNorm(Call, of="aclnnBatchNorm"):
    x: Tensor
    weight: Maybe
    bias: Maybe
    running_mean: Maybe
    running_var: Maybe
    training: bool

    def check(self) -> None:
        # ATen leaves this check to its callers, and would read past the end.
        for each in (self.weight, self.bias, self.running_mean, self.running_var):
            require_count("a parameter", each, self.x.shape[1])
        has_statistics = self.running_mean is not None and self.running_var is not None
        require(self.training or has_statistics, "evaluation needs running statistics")


class GatheredStatistics(Call, of="aclnnSyncBatchNormGatherStats"):
    sums: Tensor
    squares: Tensor
    counts: Tensor
    running_mean: Out
    running_var: Out
    momentum: Float32
    eps: Float32

    def check(self) -> None:
        ranks, channels = self.sums.shape
        require_shape("the sum of squares", self.squares, ranks, channels)
        require_shape("the count", self.counts, ranks)
        for running in (self.running_mean, self.running_var):
            require_shape("a running statistic", running, channels)
