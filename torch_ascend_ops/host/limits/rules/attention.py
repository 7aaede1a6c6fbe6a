"""Attention for training. A backward call repeats its forward call's sizes, so it has few rules."""

from __future__ import annotations

import itertools

from torch import Tensor

from ...kernels.attention._attention_call import ALIBI_ROWS, PseType
from ...math.attention_terms import SparseMode
from .. import Broken, rule
from ._common import ABOVE_310P, ON_910B, attention_sizes, empty_band, untileable

_BATCHED = [f"aclnnFlashAttentionScore{version}" for version in ("", "V2", "V3")]
_PACKED = [f"aclnnFlashAttentionVarLenScore{version}" for version in ("", "V2", "V3", "V4", "V5")]
_FORWARD = *_BATCHED, *_PACKED, "aclnnFlashAttentionScoreV4"
_BACKWARD = [f"aclnnFlashAttentionScoreGrad{version}" for version in ("", "V2", "V3", "V4")]

_HOST = "hicann/ops-transformer: attention/flash_attention_score/op_host"
_TILING = f"{_HOST}/flash_attention_score_tiling_general.cpp"
# The source for Ascend950 is not published.
_MANUAL = "for Ascend950, Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-npu_fusion_attention.md"
_API = f"{_HOST}/op_api/aclnn_flash_attention_score.cpp; {_MANUAL}"

_GRADIENT = "hicann/ops-transformer: attention/flash_attention_score_grad"

_MAX_HEAD_SIZE = 768
_MAX_HEADS = 256
_MAX_BATCH = 2 * 2**20
_MAX_LENGTH = 2**20


def _lengths(ends: list[int] | None) -> list[int]:
    return [max(0, stop - start) for start, stop in itertools.pairwise([0, *(ends or [])])]


@rule(*_FORWARD, chips=ABOVE_310P, source=_API)
def head_size(query: Tensor, key: Tensor, value: Tensor, layout: str, heads: int) -> Broken | None:
    size = attention_sizes(query, key, value, layout, heads)[0].head_size
    if query.numel() and size > _MAX_HEAD_SIZE:
        return Broken(
            f"the head size is {size}; the limit is {_MAX_HEAD_SIZE}",
            "Use more heads, or scaled_dot_product_attention, which composes this case from matmuls",
        )
    return None


@rule(
    *_BATCHED,
    "aclnnFlashAttentionScoreV4",
    chips=ABOVE_310P,
    source="hicann/ops-transformer: attention/flash_attention_score/docs/aclnnFlashAttentionScoreV2.md",
)
def counts(query: Tensor, key: Tensor, value: Tensor, layout: str, heads: int) -> Broken | None:
    if layout.upper() == "TND" or not query.numel():
        return None
    q, k, _ = attention_sizes(query, key, value, layout, heads)
    for subject, count, limit in (
        ("the number of heads", q.heads, _MAX_HEADS),
        ("the batch", q.batch, _MAX_BATCH),
        ("the query's length", q.length, _MAX_LENGTH),
        ("the key's length", k.length, _MAX_LENGTH),
    ):
        if count > limit:
            return untileable(f"{subject} is {count}; the limit is {limit}", "Split the call")
    return None


@rule(*_FORWARD, chips=ABOVE_310P, source=_API)
def value_head_size(
    query: Tensor, key: Tensor, value: Tensor, layout: str, heads: int
) -> Broken | None:
    q, _, v = attention_sizes(query, key, value, layout, heads)
    if query.numel() and v.head_size > q.head_size:
        return Broken(
            f"the value's head size is {v.head_size}; it may not exceed the query's, {q.head_size}",
            "Pad the query and key with zeros, and keep the scale",
        )
    return None


@rule(*_FORWARD, chips=ABOVE_310P, source=f"{_TILING}; {_MANUAL}")
def mask_shape(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    layout: str,
    heads: int,
    sparse_mode: int,
    query_ends: list[int] | None = None,
    key_ends: list[int] | None = None,
) -> Broken | None:
    if mask is None or not (mask.dim() and query.numel() and key.numel()):
        return None
    q, k, _ = attention_sizes(query, key, value, layout, heads)
    batch, scores = q.batch, (q.length, k.length)
    taken: list[tuple[int, ...]] = []
    if layout.upper() == "TND":
        rows, columns = _lengths(query_ends), _lengths(key_ends)
        batch, scores = len(rows), (max(rows), max(columns))
        taken.append((sum(rows), sum(columns)))
    taken += [scores, (1, 1, *scores), (batch, 1, *scores), (batch, heads, *scores)]
    shape = list(mask.shape)
    if shape in map(list, taken) or (not SparseMode(sparse_mode).is_dense and mask.dim() == 2):
        return None
    if not SparseMode(sparse_mode).is_dense:
        return untileable(
            f"the mask has shape {shape}; sparse mode {sparse_mode} takes one of [2048, 2048]"
        )
    return untileable(
        f"the mask has shape {shape}; a dense mask is [B, N, Sq, Skv], [B, 1, Sq, Skv], "
        f"[1, 1, Sq, Skv] or [Sq, Skv], and [B, N, Sq, Skv] is {[batch, heads, *scores]}",
        "Expand the mask to one of those shapes",
    )


@rule(*_BATCHED, chips=ON_910B, source=_TILING)
def bias_shape(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    pse: Tensor | None,
    layout: str,
    heads: int,
    pse_type: int = PseType.ADDED_BEFORE_SCALE,
) -> Broken | None:
    if (
        pse is None
        or pse_type >= PseType.SLOPES
        or not (pse.dim() and query.numel() and key.numel())
    ):
        return None
    q, k, _ = attention_sizes(query, key, value, layout, heads)
    shapes = itertools.product((q.batch, 1), [heads], (q.length, 1, ALIBI_ROWS), [k.length])
    if list(pse.shape) in map(list, shapes):
        return None
    return untileable(
        f"pse has shape {list(pse.shape)}; it must be [B or 1, N, Sq or 1, Skv], "
        f"and [B, N, Sq, Skv] is {[q.batch, heads, q.length, k.length]}",
        "Expand it to that shape",
    )


@rule(
    *_BACKWARD,
    chips=ABOVE_310P,
    source=f"{_GRADIENT}/op_host/arch22/flash_attention_score_grad_tiling_s1s2_bn2gs1s2.cpp, and "
    "arch35/flash_attention_score_grad_tiling_common_regbase.cpp",
)
def gradient_bias_shape(
    query: Tensor, key: Tensor, value: Tensor, pse: Tensor | None, layout: str, heads: int
) -> Broken | None:
    if pse is None or pse.dim() != 4 or layout.upper() == "TND" or not query.numel():
        return None
    q, _, _ = attention_sizes(query, key, value, layout, heads)
    if pse.shape[0] == pse.shape[2] == 1 and q.batch > 1 and q.length > 1:
        return untileable(
            f"pse has shape {list(pse.shape)}; for the gradient, it must be [B, N, Sq, Skv], "
            f"[B, N, 1, Skv] or [1, N, Sq, Skv], and B is {q.batch}",
            "Expand it over the batch",
        )
    return None


@rule(*_BATCHED, chips=ON_910B, source=_TILING)
def band(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    layout: str,
    heads: int,
    sparse_mode: int,
    pre_tokens: int,
    next_tokens: int,
) -> Broken | None:
    if mask is None or sparse_mode not in (SparseMode.DEFAULT, SparseMode.BAND):
        return None
    q, k, _ = attention_sizes(query, key, value, layout, heads)
    from_end = sparse_mode == SparseMode.BAND
    if (
        query.numel()
        and key.numel()
        and empty_band(pre_tokens, next_tokens, q.length, k.length, from_end=from_end)
    ):
        return untileable(
            f"pre_tockens {pre_tokens} and next_tockens {next_tokens} hide every key; "
            "the band between them may not be empty"
        )
    return None


@rule(*_BATCHED, chips=ON_910B, source=_TILING)
def prefix_mask_has_a_batch(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    prefix: list[int] | None,
    layout: str,
    heads: int,
    sparse_mode: int,
) -> Broken | None:
    if mask is None or not prefix or sparse_mode != SparseMode.PREFIX:
        return None
    q, k, _ = attention_sizes(query, key, value, layout, heads)
    # CANN ignores a prefix that does not fit.
    fits = all(max(0, k.length - q.length) <= length <= k.length for length in prefix)
    if fits and len(prefix) == q.batch > 1 and (mask.dim() != 4 or len(mask) == 1):
        return untileable(
            f"the mask has shape {list(mask.shape)}; with a prefix, it needs a batch of {q.batch}",
            "Expand it to [B, 1, Sq, Skv]",
        )
    return None


@rule(*_PACKED, chips=ON_910B, source=_TILING)
def packed_band(
    mask: Tensor | None, sparse_mode: int, pre_tokens: int, next_tokens: int
) -> Broken | None:
    if mask is None or sparse_mode not in (SparseMode.DEFAULT, SparseMode.BAND):
        return None
    name, tokens = ("pre", pre_tokens) if sparse_mode else ("next", next_tokens)
    if tokens < 0 or pre_tokens + next_tokens < 0:
        return untileable(
            f"pre_tockens is {pre_tokens} and next_tockens is {next_tokens}; with layout TND and "
            f"sparse mode {sparse_mode}, neither {name}_tockens nor their sum may be negative"
        )
    return None


@rule(*_PACKED, chips=ON_910B, source=_TILING)
def packed_queries_see_a_key(
    mask: Tensor | None,
    query_ends: list[int] | None,
    key_ends: list[int] | None,
    sparse_mode: int,
    pre_tokens: int,
    next_tokens: int,
) -> Broken | None:
    queries, keys = _lengths(query_ends), _lengths(key_ends)
    # By how much a sequence's queries may outnumber its keys.
    spare: dict[int, int] = {
        SparseMode.DEFAULT: pre_tokens,
        SparseMode.CAUSAL_FROM_BOTTOM_RIGHT: 0,
        SparseMode.BAND: next_tokens,
    }
    if mask is None or sparse_mode not in spare:
        return None
    for rows, columns in zip(queries, keys, strict=True):
        is_checked = sparse_mode == SparseMode.CAUSAL_FROM_BOTTOM_RIGHT or (rows and columns)
        if is_checked and rows > columns + spare[sparse_mode]:
            return untileable(
                f"a sequence has {rows} queries and {columns} keys; with layout TND and sparse "
                f"mode {sparse_mode}, every query must see a key"
            )
    return None
