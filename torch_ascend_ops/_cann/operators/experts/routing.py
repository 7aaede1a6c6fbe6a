"""Routing: sorts the tokens' copies by expert, and adds the experts' results up again."""

from functools import cached_property

import torch
from torch import Tensor

from ...checks import at_most, require, require_among, require_shape, untileable
from .. import ON_910B, Call, Faults, Ints, Maybe, Out, limit, manual_page, without

# The values of quant_mode. The kernel has a table of the others, which are dynamic.
PLAIN, STATIC, HIFLOAT8_CAST, HIFLOAT8_STATIC = -1, 0, 6, 7
_QUANT_MODES = (*range(PLAIN, 10), *range(11, 18))
# Per token, to int8 and to int4. Only these multiply by a smoothing scale first.
SMOOTHED = (1, 13)
# How the number of each expert's tokens is reported.
RUNNING, EACH, PAIRS = range(3)

_INPUTS = "x experts scale offset active_num capacity expert_num pads"
_V2 = f"""{_INPUTS} count_mode wants_before_capacity quant_mode
    expanded rows_out counts_out before_capacity_out scale_out"""


class Routing(Call):
    x: Tensor
    experts: Tensor
    scale: Maybe = None
    offset: Maybe = None
    active_num: int
    capacity: int
    expert_num: int
    pads: int
    tally: int = RUNNING
    wants_counts: bool = False
    wants_before_capacity: bool = False
    quant_mode: int = PLAIN
    expert_range: Ints = None
    scatters: int = 0
    expanded: Out
    rows_out: Out
    counts_out: Out | None
    before_capacity_out: Out | None = None
    scale_out: Out | None = None

    @cached_property
    def active(self) -> range:
        first, end = self.expert_range or (0, self.expert_num)
        return range(first, end)

    def check(self) -> None:
        tokens, ids, mode, scale = len(self.x), len(self.experts), self.quant_mode, self.scale
        require_among("drop_pad_mode", self.pads, (0, 1))
        require_among("quant_mode", mode, _QUANT_MODES)
        require(ids == tokens, f"there are {tokens} tokens, but experts for {ids}")
        if self.pads:
            has_room = self.active and self.capacity > 0
            require(has_room, "padding needs a positive expert_num and expert_capacity")
        if mode in (STATIC, HIFLOAT8_STATIC):
            is_given = scale is not None and (self.offset is not None or mode != STATIC)
            require(is_given, "static quantisation needs a scale, and for int8 an offset")
            require_shape("scale", scale, 1)
        elif scale is not None and mode == PLAIN:
            require(len(scale) == tokens, f"there are {len(scale)} scales for {tokens} tokens")
        elif scale is not None and mode in SMOOTHED:
            require_among("the number of smoothing scales", len(scale), {1, len(self.active)})


class RoutingV2(Routing):
    prototypes = {
        "aclnnMoeInitRoutingQuantV2": _V2,
        "aclnnMoeInitRoutingV2": without(_V2, "scale offset quant_mode scale_out"),
    }

    count_mode: int

    def __post_init__(self) -> None:
        self.tally, self.wants_counts = self.count_mode - 1, self.count_mode > 0 and not self.pads

    def check(self) -> None:
        modes = (0, 1) if self.expanded.dtype == torch.int8 else (PLAIN,)
        require_among("quant_mode", self.quant_mode, modes)
        require_among("the mode of counting", self.count_mode, range(3))
        super().check()


class RoutingV3(Routing):
    prototypes = {
        "aclnnMoeInitRoutingV3": f"""{_INPUTS} tally wants_counts quant_mode expert_range scatters
            expanded rows_out counts_out scale_out"""
    }

    def check(self) -> None:
        first, end, count = self.active.start, self.active.stop, self.expert_num
        require_among("expert_tokens_num_type", self.tally, (RUNNING, EACH, PAIRS))
        require_among("row_idx_type", self.scatters, (0,) if self.pads else (0, 1))
        require(
            0 <= first < end <= (count if count > 0 else end),
            f"the active experts, {first} to {end}, are not among the {count} of expert_num",
        )
        super().check()

    @limit(source=manual_page("npu_moe_init_routing_v2"))
    def routed_experts_fit(self) -> Faults:
        return at_most("expert_num", self.expert_num, 5120 if self.tally == PAIRS else 10240)


class RoutingByRows(Call, of="aclnnMoeInitRouting"):
    x: Tensor
    rows: Tensor
    experts: Tensor

    def check(self) -> None:
        require_shape("row_idx", self.rows, len(self.x), self.experts.shape[1])


class Counting(Call):
    prototypes = {"aclnnMoeComputeExpertTokens": "_ expert_num"}

    expert_num: int

    @limit(source=manual_page("npu_moe_compute_expert_tokens"))
    def counted_experts_fit(self) -> Faults:
        return at_most("num_expert", self.expert_num, 2048)


class Rerouting(Call, of="aclnnMoeReRouting"):
    tokens: Tensor
    counts: Tensor
    scales: Maybe
    tally: int
    scatters: int
    tokens_out: Out
    scales_out: Out | None
    order_out: Out
    counts_out: Out

    def check(self) -> None:
        require_among("expert_token_num_type", self.tally, (RUNNING, EACH))
        require_among("idx_type", self.scatters, (0, 1))

    @limit(ON_910B, source=manual_page("npu_moe_re_routing"))
    def rerouting_counts_and_gathers(self) -> Faults:
        if self.scatters or self.tally != EACH:
            yield untileable("expert_token_num_type must be 1, and idx_type 0")
        yield from at_most("the length of a token", self.tokens.shape[1], 16383)


class Finalizing(Call):
    """Modes 0 and 1 list every token's first copy first, and 2 and 3 a token's copies together."""

    prototypes = {
        "aclnnMoeFinalizeRoutingV2": "expanded rows skip1 skip2 bias weights experts mode",
        "aclnnMoeFinalizeRoutingV4": """expanded rows skip1 skip2 bias weights experts
            x alpha1 alpha2 v mode zero_experts copy_experts constant_experts k""",
    }

    expanded: Tensor
    rows: Tensor
    skip1: Maybe
    skip2: Maybe
    bias: Maybe
    weights: Maybe
    experts: Maybe
    mode: int = 0
    k: int = 1
    # torch_npu passes none of these, and no source says what they do.
    x: Maybe = None
    alpha1: Maybe = None
    alpha2: Maybe = None
    v: Maybe = None
    zero_experts: Ints = None
    copy_experts: Ints = None
    constant_experts: Ints = None

    def __post_init__(self) -> None:
        self.k = max(self.k, 1) if self.weights is None else self.weights.shape[1]

    def check(self) -> None:
        count, k = len(self.rows), self.k
        self.refuse_reserved("x alpha1 alpha2 v zero_experts copy_experts constant_experts")
        require_among("drop_pad_mode", self.mode, range(4))
        require(k and count % k == 0, f"{count} rows are not {k} for each token")
        if self.bias is not None:
            require(self.experts is not None, "a bias needs the experts of each token")
        for skip in (self.skip1, self.skip2):
            require_shape("a skip connection", skip, count // k, self.expanded.shape[-1])


class FinalizingV1(Finalizing):
    prototypes = {"aclnnMoeFinalizeRouting": "expanded skip1 skip2 bias weights rows experts"}

    skip1: Tensor
    bias: Tensor
    weights: Tensor
    experts: Tensor
