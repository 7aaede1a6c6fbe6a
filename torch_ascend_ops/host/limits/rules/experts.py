"""Limits of the operators of mixture-of-experts layers, and of products fused with a collective."""

import torch
from torch import Tensor

from .. import Broken, Status, rule
from ._common import ON_910B, untileable

_MOE = "hicann/ops-transformer: moe"
_GROUPED_SOURCE = (
    "hicann/ops-transformer: gmm/grouped_matmul/op_host/op_api/aclnn_grouped_matmul.cpp"
)
_PAGES = "Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-npu"
_GROUPED = tuple(f"aclnnGroupedMatmul{version}" for version in ("", "V4", "V5", "WeightNz"))
_DISTRIBUTED = tuple(
    f"aclnnMoeDistribute{step}{version}"
    for step in ("Dispatch", "Combine")
    for version in ("", "V2", "V3", "V4")
)
_LONGEST_ROW = 65535
_ALONG_K = 2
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


def _above(*limits: tuple[str, int, int], status: Status = Status.TILING_ERROR) -> Broken | None:
    """Each limit is a subject, its value, and the most that it may be."""
    faults = [
        f"{subject} is {value}; the limit is {most}"
        for subject, value, most in limits
        if value > most
    ]
    return Broken("; and ".join(faults), status=status) if faults else None


@rule(
    "aclnnMoeGatingTopKSoftmax",
    "aclnnMoeGatingTopKSoftmaxV2",
    source=f"{_PAGES}_moe_gating_top_k_softmax.md",
)
def softmax_picks_few(k: int) -> Broken | None:
    return _above(("k", k, 1024))


@rule("aclnnMoeGatingTopK", "aclnnMoeGatingTopKV2", source=f"{_MOE}/moe_gating_top_k/README.md")
def gated_experts_fit(x: Tensor, group_count: int) -> Broken | None:
    padded = -(-x.shape[1] // max(group_count, 1) // 32) * 32 * group_count
    return _above(
        ("the number of experts, with each group padded to a multiple of 32,", padded, 2048)
    )


@rule("aclnnMoeComputeExpertTokens", source=f"{_PAGES}_moe_compute_expert_tokens.md")
def counted_experts_fit(expert_num: int) -> Broken | None:
    return _above(("num_expert", expert_num, 2048))


@rule("aclnnMoeInitRoutingV3", source=f"{_PAGES}_moe_init_routing_v2.md")
def routed_experts_fit(expert_num: int, tally: int) -> Broken | None:
    return _above(("expert_num", expert_num, 5120 if tally == 2 else 10240))


@rule(
    "aclnnMoeTokenPermute",
    "aclnnMoeTokenUnpermute",
    chips=ON_910B,
    source=f"{_MOE}/moe_token_permute/README.md",
)
def copies_fit(experts: Tensor | None = None, probs: Tensor | None = None) -> Broken | None:
    by_copy = probs if experts is None else experts
    k = by_copy.shape[1] if by_copy is not None and by_copy.dim() == 2 else 1
    return _above(("the number of experts for each token", k, 512))


@rule("aclnnMoeReRouting", chips=ON_910B, source=f"{_PAGES}_moe_re_routing.md")
def rerouting_counts_and_gathers(tokens: Tensor, tally: int, scatters: int) -> Broken | None:
    if scatters or not tally:
        fault = "expert_token_num_type must be 1, and idx_type 0"
        return untileable(fault)
    return _above(("the length of a token", tokens.shape[1], 16383))


def _is_transposed(matrix: Tensor) -> bool:
    return matrix.stride(-2) == 1 and matrix.stride(-1) != 1


@rule(*_GROUPED, chips=ON_910B, source=_GROUPED_SOURCE)
def groups_fit(
    x: list[Tensor], weight: list[Tensor], group_list: Tensor | None = None
) -> Broken | None:
    row = max(each.shape[-2 if _is_transposed(each) else -1] for each in (*x, *weight))
    return _above(
        ("the length of a row in memory", row, _LONGEST_ROW),
        ("the length of a list of tensors", max(len(x), len(weight)), 128),
        ("the number of groups", 0 if group_list is None else len(group_list), 1024),
        status=Status.PARAM_INVALID,
    )


@rule(*_GROUPED[1:], chips=ON_910B, source=_GROUPED_SOURCE)
def depth_is_outermost(x: list[Tensor], group_type: int) -> Broken | None:
    if group_type == _ALONG_K and min(x[0].shape) > 1 and not _is_transposed(x[0]):
        return Broken(
            "with group_type 2, x must be a transposed view", "Pass x.t() of a contiguous x"
        )
    return None


@rule(*_GROUPED, chips=ON_910B, source=_GROUPED_SOURCE)
def grouped_dtypes_go_together(
    x: list[Tensor],
    weight: list[Tensor],
    bias: list[Tensor] | None,
    scale: list[Tensor] | None,
    out: list[Tensor],
    act_type: int = 0,
) -> Broken | None:
    dtype, result = x[0].dtype, out[0].dtype
    if dtype in _BIAS_DTYPES:
        if result != dtype or (weight[0].is_floating_point() and weight[0].dtype != dtype):
            return Broken(f"x is {dtype}, and so must a float weight and the output be")
        if bias and bias[0].dtype != (wanted := _BIAS_DTYPES[dtype]):
            return Broken(
                f"with an x of {dtype}, the bias must be {wanted}", f"Convert it with .to({wanted})"
            )
    is_scaled_int8 = dtype == weight[0].dtype == torch.int8 and result in _SCALE_DTYPES
    if is_scaled_int8 and scale and scale[0].dtype not in _SCALE_DTYPES[result]:
        return Broken(f"an output of {result} needs a scale of {_SCALE_DTYPES[result][0]}")
    if act_type and (dtype != torch.int8 or not result.is_floating_point):
        return Broken("an activation needs an x of int8 and a float output", "Apply it separately")
    return None


@rule(
    "aclnnGroupedMatmulSwigluQuantV2",
    "aclnnGroupedMatmulSwigluQuantWeightNzV2",
    "aclnnGroupedMatmulSwigluQuantWeightNZ",
    chips=ON_910B,
    source=f"{_PAGES}_grouped_matmul_swiglu_quant_v2.md",
)
def swiglu_rows_fit(x: Tensor, out: Tensor) -> Broken | None:
    return _above(
        ("n", 2 * out.shape[1], 10240), ("k", x.shape[1], _LONGEST_ROW), status=Status.PARAM_INVALID
    )


@rule("aclnnFFNV2", source=f"{_PAGES}_ffn.md")
def layer_fits(
    x: Tensor, weight2: Tensor, expert_tokens: list[int] | None, activation: str, inner_precise: int
) -> Broken | None:
    if activation.lower().endswith("glu") and (
        expert_tokens or x.dtype != torch.float16 or not inner_precise
    ):
        fault = f"{activation} needs an x of torch.float16, inner_precise=1 and no experts"
        return untileable(fault)
    if weight2.shape[-1] != x.shape[-1]:
        return untileable("the output must be as wide as x")
    return _above(
        ("the number of experts", len(expert_tokens or ()), 256),
        ("the larger size of weight2", max(weight2.shape[-2:]), _LONGEST_ROW),
    )


@rule(*_DISTRIBUTED, chips=ON_910B, source=f"{_PAGES}_moe_distribute_dispatch_v2.md")
def dispatch_fits(experts: Tensor, expert_num: int) -> Broken | None:
    return _above(
        ("the number of tokens", len(experts), 512),
        ("the number of experts for each token", experts.shape[1], 16),
        ("moe_expert_num", expert_num, 1024),
    )


@rule("aclnnAllGatherMatmul", "aclnnAllGatherMatmulV2", source=f"{_PAGES}_all_gather_base_mm.md")
@rule(
    "aclnnMatmulReduceScatter",
    "aclnnMatmulReduceScatterV2",
    source=f"{_PAGES}_mm_reduce_scatter_base.md",
)
def overlapped_depth_fits(x: Tensor) -> Broken | None:
    if x.shape[1] not in range(256, _LONGEST_ROW):
        fault = f"k is {x.shape[1]}; it must be from 256 to {_LONGEST_ROW - 1}"
        return Broken(fault, "Call the collective and the product separately")
    return None
