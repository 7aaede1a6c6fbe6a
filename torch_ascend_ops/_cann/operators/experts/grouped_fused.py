"""Grouped products of one x, fused with a sum, SwiGLU, the end of routing, or quantisation."""

from functools import cached_property

from torch import Tensor

from ...._common.tensors import tensors_in
from ...checks import at_most, require, require_among, require_shape
from .. import ON_910B, Call, Faults, Float32, Ints, Maybe, Out, Status, limit, manual_page, without
from .grouped_matmul import ALONG_K
from .groups import ENDS, LONGEST_ROW, Experts, check_group_list, listed_experts

PER_TOKEN, MX = 0, 2
_ADD = "x weight group_list total transposes_x transposes_weight axis listing"
_QUANT_ADD = "aclnnQuantGroupedMatmulInplaceAdd"
_SWIGLU = """x weight scale assist bias x_scale smooth group_list
    dequant_mode dequant_dtype quant_mode listing tuning out scale_out"""
_FINALIZE = """x weight scale bias offset antiquant_scale antiquant_offset x_scale group_list shared
    logit tokens dtype shared_weight shared_offset transposes_x transposes_weight listing tuning out"""
_DEQUANT = "x weight scale group_list bias x_scale x_offset smooth mode transposes_weight"


class Grouped(Call):
    x: Tensor
    group_list: Tensor
    x_scale: Maybe = None
    smooth: Maybe = None
    bias: Maybe = None
    offset: Maybe = None
    transposes_x: bool = False
    transposes_weight: bool = False
    listing: int = ENDS
    tuning: Ints = None


class GroupedAdd(Grouped):
    """Groups along k, added to `total`. Only the quantised form gets x transposed already."""

    prototypes = {
        "aclnnGroupedMatmulAddV2": _ADD,
        "aclnnGroupedMatmulAdd": without(_ADD, "listing"),
        _QUANT_ADD: "x weight x_scale scale group_list total listing group_size",
    }

    weight: Tensor
    scale: Maybe = None
    total: Out
    axis: int = ALONG_K
    group_size: int = 0

    def check(self) -> None:
        is_as_taken = self.transposes_x and not self.transposes_weight and self.axis == ALONG_K
        fault = "CANN takes only transpose_x=True, transpose_weight=False and group_type=2"
        require(is_as_taken or self.operator == _QUANT_ADD, fault)
        require_among("group_size", self.group_size, (0,))
        count, rows = len(self.group_list), self.x.shape[self.transposes_x]
        leading = (count * rows,) if self.total.dim() == 2 else (count, rows)
        require_shape("the sum", self.total, *leading, self.weight.shape[1])
        check_group_list(self.group_list, self.listing, count)


class GroupedSwiglu(Grouped):
    prototypes = {
        "aclnnGroupedMatmulSwigluQuantV2": _SWIGLU,
        "aclnnGroupedMatmulSwigluQuantWeightNzV2": _SWIGLU,
    }

    weight: list[Tensor]
    scale: list[Tensor]
    assist: list[Tensor] | None
    x_scale: Tensor
    # It repeats what the scale's shape and dtype say.
    dequant_mode: int = 0
    dequant_dtype: int = 0
    quant_mode: int = PER_TOKEN
    out: Out
    scale_out: Out
    offset_out: Out | None = None

    @cached_property
    def experts(self) -> Experts:
        weights, assists, scales = map(tensors_in, (self.weight, self.assist, self.scale))
        return listed_experts(weights, bias=assists, scale=scales)

    def check(self) -> None:
        count, smooth = len(self.experts), self.smooth
        self.refuse_reserved("bias offset")
        require_among("dequant_mode", self.dequant_mode, range(3))
        require_among("quant_mode", self.quant_mode, (PER_TOKEN, MX))
        if self.experts.matrices[0].dtype == self.x.dtype:
            require(not tensors_in(self.assist), "only int8 by int4 takes an assist matrix")
        require(smooth is None or len(smooth) == count, "each expert needs a smoothing scale")
        check_group_list(self.group_list, self.listing, count)

    @limit(ON_910B, source=manual_page("npu_grouped_matmul_swiglu_quant_v2"))
    def swiglu_rows_fit(self) -> Faults:
        yield from at_most("n", 2 * self.out.shape[1], 10240, status=Status.PARAM_INVALID)
        yield from at_most("k", self.x.shape[1], LONGEST_ROW, status=Status.PARAM_INVALID)


class GroupedSwigluV1(GroupedSwiglu):
    prototypes = {
        "aclnnGroupedMatmulSwigluQuantWeightNZ": """
            x weight assist offset scale x_scale group_list out scale_out offset_out"""
    }

    weight: Tensor  # type: ignore[assignment]
    scale: Tensor  # type: ignore[assignment]
    assist: Maybe  # type: ignore[assignment]


class GroupedFinalize(Grouped):
    prototypes = {
        "aclnnGroupedMatmulFinalizeRoutingV3": _FINALIZE,
        "aclnnGroupedMatmulFinalizeRoutingV2": without(_FINALIZE, "tuning"),
        "aclnnGroupedMatmulFinalizeRoutingWeightNzV2": _FINALIZE,
        "aclnnGroupedMatmulFinalizeRoutingWeightNz": without(
            _FINALIZE, "offset antiquant_scale antiquant_offset tuning"
        ),
    }

    weight: Tensor
    scale: Tensor
    antiquant_scale: Maybe = None
    antiquant_offset: Maybe = None
    shared: Maybe
    logit: Maybe
    tokens: Tensor
    dtype: int
    shared_weight: Float32
    shared_offset: int
    out: Out

    @cached_property
    def experts(self) -> Experts:
        return Experts(self.weight, bias=self.bias, scale=self.scale, offset=self.offset)

    def check(self) -> None:
        self.refuse_reserved("antiquant_scale antiquant_offset")
        options = self.dtype, self.transposes_x, self.transposes_weight
        require(not any(options), "CANN neither casts nor transposes")
        require_shape("logit", self.logit, len(self.x))
        require_shape("row_index", self.tokens, len(self.x))
        if self.shared is not None:
            require_shape("shared_input", self.shared, len(self.shared), self.out.shape[1])
        check_group_list(self.group_list, self.listing, len(self.experts))


class GroupedDequant(Grouped):
    prototypes = {
        "aclnnQuantGroupedMatmulDequant": _DEQUANT,
        "aclnnQuantGroupedMatmulDequantWeightNZ": _DEQUANT,
    }

    weight: Tensor
    scale: Tensor
    x_offset: Maybe
    mode: str | None

    @cached_property
    def experts(self) -> Experts:
        return Experts(self.weight.mT if self.transposes_weight else self.weight, scale=self.scale)

    def check(self) -> None:
        self.refuse_reserved("bias x_offset")
        require_among("quant_mode", self.mode or "pertoken", ("pertoken", "pertensor"))
        require_among("the rank of the weight", self.weight.dim(), (3,))
        check_group_list(self.group_list, self.listing, len(self.experts))
