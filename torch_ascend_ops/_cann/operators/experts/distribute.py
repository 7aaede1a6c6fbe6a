"""Expert parallelism: *dispatch* sends tokens to their experts' ranks, and *combine* fetches them.

The first ranks may hold *shared* experts, which every token visits, each on an equal number of
ranks. The other ranks divide the routed experts in order. A *place* is one expert on one rank.
"""

from functools import cached_property

from torch import Tensor

from ...checks import at_most, require, require_among, require_shape
from .. import ON_910B, Broken, Call, Faults, Float32, Maybe, Out, limit, manual_page, without

STATIC, PER_TOKEN, BLOCKS, MX = range(1, 5)
_RETURNS_INT8 = 2
_PAGE = manual_page("npu_moe_distribute_dispatch_v2")

_RANKS = """group world_size rank expert_num tp_group tp_size tp_rank
    shard_type shared_num shared_ranks"""
_SPECIAL = "zero_num copy_num constant_num"
_SINCE_V3 = f"timings elastic_info ori_x alpha1 alpha2 v {_SPECIAL}"
_DISPATCH = f"""x experts scales mask weights elastic_info timings {_RANKS}
    quant_mode global_batch counts_each algorithm {_SPECIAL}
    out scales_out turns_out counts_out received_out tp_counts_out weights_out"""
_WITH_NORM = f"""x experts turns received_ends weights residual gamma tp_counts mask
    activation_scale weight_scale group_list expanded_weights shared_result
    elastic_info ori_x alpha1 alpha2 v timings {_RANKS}
    global_batch out_dtype comm_quant_mode listing algorithm eps {_SPECIAL} normed_out rstd_out out"""
_COMBINE = without(_WITH_NORM, "residual gamma eps normed_out rstd_out")


class Distributed(Call):
    x: Tensor
    experts: Tensor
    weights: Maybe
    mask: Maybe
    elastic_info: Maybe = None
    timings: Maybe = None
    group: str
    world_size: int
    rank: int
    expert_num: int
    tp_group: str | None
    tp_size: int
    tp_rank: int
    shard_type: int
    shared_num: int
    shared_ranks: int
    global_batch: int
    algorithm: str | None = None
    zero_num: int = 0
    copy_num: int = 0
    constant_num: int = 0
    out: Out

    @cached_property
    def per_rank(self) -> int:
        """Every rank is given this many places, although one with a shared expert uses only one."""
        return self.expert_num // (self.world_size - self.shared_ranks)

    @cached_property
    def local(self) -> int:
        return 1 if self.rank < self.shared_ranks else self.per_rank

    def check(self) -> None:
        routed, shared = self.expert_num, self.shared_num
        holders = self.world_size - self.shared_ranks
        self.refuse_reserved("elastic_info")
        require_among("expert_shard_type", self.shard_type, (0,))
        require_among("tp_world_size", self.tp_size, (0, 1, 2))
        require_shape("expert_scales", self.weights, *self.experts.shape)
        if self.mask is not None:
            require_shape("x_active_mask", self.mask, *self.experts.shape[: self.mask.dim() or 1])
        require(
            0 < holders <= min(routed, self.world_size) and routed % holders == 0,
            f"{routed} experts cannot be divided among {holders} ranks",
        )
        require(
            not self.shared_ranks or (shared > 0 and self.shared_ranks % shared == 0),
            f"{shared} shared experts cannot divide {self.shared_ranks} ranks",
        )
        is_whole = self.tp_size < 2 or self.per_rank == 1
        require(is_whole, "with tensor parallelism, a rank holds only one expert")

    @limit(ON_910B, source=_PAGE)
    def dispatch_fits(self) -> Faults:
        if "AddRmsNorm" not in self.operator:
            yield from at_most("the number of tokens", len(self.experts), 512)
            yield from at_most("the number of experts for each token", self.experts.shape[1], 16)
            yield from at_most("moe_expert_num", self.expert_num, 1024)


class Dispatch(Distributed):
    prototypes = {
        "aclnnMoeDistributeDispatchV4": _DISPATCH,
        "aclnnMoeDistributeDispatchV3": without(_DISPATCH, "timings"),
        "aclnnMoeDistributeDispatchV2": without(_DISPATCH, _SINCE_V3),
        "aclnnMoeDistributeDispatch": without(_DISPATCH, f"{_SINCE_V3} algorithm"),
    }

    # For quantising, a matrix has a row for each shared expert that has ranks, then each routed one.
    scales: Maybe
    quant_mode: int
    counts_each: int
    scales_out: Out | None
    turns_out: Out
    counts_out: Out
    received_out: Out
    tp_counts_out: Out | None
    weights_out: Out | None

    @cached_property
    def shared(self) -> int:
        return self.shared_num if self.shared_ranks else 0

    def check(self) -> None:
        tokens, ids, scales = len(self.x), len(self.experts), self.scales
        super().check()
        require_among("quant_mode", self.quant_mode, range(MX + 1))
        require(ids == tokens, f"there are {tokens} tokens, but experts for {ids}")
        if self.out.dtype != self.x.dtype:
            if scales is None:
                require(self.quant_mode > STATIC, "static quantisation needs scales")
            elif scales.dim() > 1:
                require_shape("scales", scales, self.shared + self.expert_num, scales.shape[1])

    @limit(source=_PAGE)
    def global_batch_holds_all(self) -> Faults:
        if 0 < self.global_batch < (least := len(self.x) * self.world_size):
            yield Broken(f"global_bs is below {least}")


class Combine(Distributed):
    prototypes = {
        "aclnnMoeDistributeCombineV4": _COMBINE,
        "aclnnMoeDistributeCombineV3": without(_COMBINE, "timings"),
        "aclnnMoeDistributeCombineV2": without(_COMBINE, _SINCE_V3),
        "aclnnMoeDistributeCombine": without(_COMBINE, f"{_SINCE_V3} algorithm shared_result"),
        "aclnnMoeDistributeCombineAddRmsNormV2": without(_WITH_NORM, "timings"),
        "aclnnMoeDistributeCombineAddRmsNorm": without(_WITH_NORM, _SINCE_V3),
    }

    turns: Tensor
    received_ends: Tensor
    weights: Tensor
    residual: Maybe = None
    gamma: Maybe = None
    tp_counts: Maybe
    activation_scale: Maybe
    weight_scale: Maybe
    group_list: Maybe
    expanded_weights: Maybe
    shared_result: Maybe = None
    ori_x: Maybe = None
    alpha1: Maybe = None
    alpha2: Maybe = None
    v: Maybe = None
    out_dtype: int
    comm_quant_mode: int
    listing: int
    eps: Float32 = 0
    normed_out: Out | None = None
    rstd_out: Out | None = None

    def check(self) -> None:
        super().check()
        self.refuse_reserved("activation_scale weight_scale group_list")
        require_among("comm_quant_mode", self.comm_quant_mode, (0, _RETURNS_INT8))
        if self.copy_num or self.constant_num:
            require(self.ori_x is not None, "special experts need ori_x")
        has_constants = all(each is not None for each in (self.alpha1, self.alpha2, self.v))
        require(has_constants or not self.constant_num, "constant experts need both alphas and v")
        if self.tp_size == 2:
            require(self.tp_counts is not None, "tensor parallelism needs tp_send_counts")
        if self.normed_out is not None:
            has_both = self.residual is not None and self.gamma is not None
            require(has_both, "the norm needs residual_x and gamma")
            require_shape("residual_x", self.residual, len(self.experts), 1, self.x.shape[1])


class Barrier(Call):
    prototypes = {
        "aclnnDistributeBarrier": "x group world_size",
        "aclnnDistributeBarrierV2": "x timeout elastic_info group world_size",
    }

    x: Tensor
    timeout: Maybe = None
    elastic_info: Maybe = None
    group: str
    world_size: int

    def check(self) -> None:
        self.refuse_reserved("elastic_info")
