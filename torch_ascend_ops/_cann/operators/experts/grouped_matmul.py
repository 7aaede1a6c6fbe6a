"""Grouped matrix products: each expert multiplies its own rows by its own weight."""

from functools import cached_property, partial

import torch
from torch import Tensor

from ...checks import require, require_among
from .. import ON_910B, Broken, Call, Faults, Ints, Maybe, OutList, Status, at_most, limit, without
from .groups import ENDS, LONGEST_ROW, Experts, check_group_list, listed_experts

# The axis that the groups divide.
NO_AXIS, ALONG_M, ALONG_K = -1, 0, 2
# By act_type.
ACTIVATIONS = {0: "", 1: "relu", 2: "gelu", 4: "fastgelu", 5: "silu"}
_JOINED_OUTPUT = (2, 3)
_BIAS_DTYPES = {
    torch.float16: torch.float16,
    torch.bfloat16: torch.float32,
    torch.float32: torch.float32,
}
# By the output's dtype.
_SCALE_DTYPES = {
    torch.bfloat16: (torch.bfloat16,),
    torch.float16: (torch.float32,),
    torch.int8: (torch.int64, torch.uint64),
}
_SOURCE = "hicann/ops-transformer: gmm/grouped_matmul/op_host/op_api/aclnn_grouped_matmul.cpp"

_Tensors = list[Tensor] | None
_WITH_WEIGHT = "bias scale offset antiquant_scale antiquant_offset"
_RESERVED = "activation_input activation_quant_scale activation_quant_offset"
_NEWEST = f"""x weight {_WITH_WEIGHT} x_scale group_list {_RESERVED}
    split_item axis listing act_type tuning quant_group_size out activation_out scale_out"""


def _is_transposed(matrix: Tensor) -> bool:
    return matrix.stride(-2) == 1 and matrix.stride(-1) != 1


class GroupedMatmul(Call):
    prototypes = {
        "aclnnGroupedMatmulWeightNz": _NEWEST,
        "aclnnGroupedMatmulV5": without(_NEWEST, "quant_group_size"),
        "aclnnGroupedMatmulV4": without(_NEWEST, "quant_group_size tuning"),
        "aclnnGroupedMatmul": f"x weight {_WITH_WEIGHT} ends split_item out",
    }

    x: list[Tensor]
    weight: list[Tensor]
    bias: _Tensors
    scale: _Tensors
    offset: _Tensors
    antiquant_scale: _Tensors
    antiquant_offset: _Tensors
    x_scale: _Tensors = None
    ends: Ints = None
    group_list: Maybe = None
    activation_input: _Tensors = None
    activation_quant_scale: _Tensors = None
    activation_quant_offset: _Tensors = None
    split_item: int
    axis: int = ALONG_M
    listing: int = ENDS
    act_type: int = 0
    # These two guide the chip's tiling. The scales' shapes say the same.
    tuning: Ints = None
    quant_group_size: int = 0
    out: OutList
    activation_out: OutList | None = None
    scale_out: OutList | None = None

    @cached_property
    def experts(self) -> Experts:
        others = {name: getattr(self, name) for name in _WITH_WEIGHT.split()}
        return listed_experts(self.weight, **others)

    @cached_property
    def is_separate(self) -> bool:
        """Whether each expert has a tensor of its own in x."""
        return len(self.x) > 1 or (self.group_list is None and not self.ends)

    def check(self) -> None:
        self.refuse_reserved(f"{_RESERVED} activation_out scale_out")
        require_among("group_type", self.axis, (NO_AXIS, ALONG_M, ALONG_K))
        require_among("act_type", self.act_type, ACTIVATIONS)
        require_among("split_item", self.split_item, range(4))
        require(self.x and self.weight and self.out, "x, weight and the output each need a tensor")
        require(len(self.out) == 1 or self.split_item not in _JOINED_OUTPUT, "expected one output")
        if self.axis == ALONG_K:
            self._check_depth()
        else:
            self._check_rows()

    def _check_depth(self) -> None:
        others = self.bias, self.offset, self.antiquant_scale, self.antiquant_offset, self.act_type
        require(
            len(self.x) == 1 and not any(others),
            "groups along k take one x, and no bias, offset, antiquant scale or activation",
        )
        if len(self.weight) > 1:
            require(not (self.scale or self.x_scale), "several weights along k take no scales")
        elif self.group_list is None:
            raise ValueError("groups along k need a group list")
        else:
            count = len(self.out[0] if self.out[0].dim() == 3 else self.out)
            check_group_list(self.group_list, self.listing, count)

    def _check_rows(self) -> None:
        count, experts, result = len(self.x), len(self.experts), self.out[0].dtype
        if self.group_list is not None:
            require(self.axis != NO_AXIS, "group_type -1 takes no group list")
            fault = "one x with a tensor of groups needs split_item 2 or 3"
            require(len(self.out) in (1, count), fault)
            check_group_list(self.group_list, self.listing, experts)
        if self.is_separate:
            require(count == experts, f"there are {count} tensors in x for {experts} weights")
            is_paired = len(self.x_scale or self.x) == count or result == torch.int32
            require(is_paired, "each tensor in x needs its own per_token_scale")
        if self.x[0].dtype == torch.int8 and result != torch.int32:
            require(self.scale, f"an output of {result} needs a scale")

    @limit(source=_SOURCE)
    def groups_match_the_output(self) -> Faults:
        if self.axis == NO_AXIS and self.split_item in _JOINED_OUTPUT:
            yield Broken("group_type -1 needs split_item 0 or 1")
        if self.ends and self.ends[-1] != (length := sum(map(len, self.x))):
            yield Broken(f"the last group ends at {self.ends[-1]}, not at {length}")

    @limit(ON_910B, source=_SOURCE)
    def groups_fit(self) -> Faults:
        fits = partial(at_most, status=Status.PARAM_INVALID)
        row = max(each.shape[-2 if _is_transposed(each) else -1] for each in self.x + self.weight)
        yield from fits("the length of a row in memory", row, LONGEST_ROW)
        yield from fits("the length of a list of tensors", max(len(self.x), len(self.weight)), 128)
        if self.group_list is not None:
            yield from fits("the number of groups", len(self.group_list), 1024)

    @limit(ON_910B, source=_SOURCE)
    def depth_is_outermost(self) -> Faults:
        if self.axis == ALONG_K and min(self.x[0].shape) > 1 and not _is_transposed(self.x[0]):
            fault = "with group_type 2, x must be a transposed view"
            yield Broken(fault, "Pass x.t() of a contiguous x")

    @limit(ON_910B, source=_SOURCE)
    def grouped_dtypes_go_together(self) -> Faults:
        dtype, weight, result = self.x[0].dtype, self.weight[0].dtype, self.out[0].dtype
        if wanted := _BIAS_DTYPES.get(dtype):
            if result != dtype or (weight.is_floating_point and weight != dtype):
                yield Broken(f"x is {dtype}, and so must a float weight and the output be")
            if self.bias and self.bias[0].dtype != wanted:
                fault = f"with an x of {dtype}, the bias must be {wanted}"
                yield Broken(fault, f"Convert it with .to({wanted})")
        scales = _SCALE_DTYPES.get(result) if dtype == weight == torch.int8 else None
        if scales and self.scale and self.scale[0].dtype not in scales:
            yield Broken(f"an output of {result} needs a scale of {scales[0]}")
        if self.act_type and (dtype != torch.int8 or not result.is_floating_point):
            yield Broken(
                "an activation needs an x of int8 and a float output", "Apply it separately"
            )
