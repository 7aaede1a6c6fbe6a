"""The operators behind npu_fusion_attention and scaled_dot_product_attention.

They differ only in their prototypes. CANN reserves `padding_mask` and `softmax`, and reads neither.
"""

from torch import Tensor

from .._kernel import kernel
from .._types import Out
from ._attention_call import AttentionCall

Maybe = Tensor | None
Ints = list[int] | None

_ADD_BIAS_THEN_SCALE = 1


def _refuse_extras(pse_type: int, *extras: object) -> None:
    if pse_type != _ADD_BIAS_THEN_SCALE or any(extra is not None for extra in extras):
        raise NotImplementedError(
            "the host runtime's attention takes no sink, rope, quantisation scale or other pse_type"
        )


# One parameter to a line would hide the likeness of these prototypes.
# fmt: off
@kernel()
def aclnnFlashAttentionScore(
    query: Tensor, key: Tensor, value: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe, prefix: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    row_max: Out, row_sum: Out, softmax: Out | None, out: Out,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
    ).forward(row_max, row_sum, out)


@kernel()
def aclnnFlashAttentionScoreGrad(
    query: Tensor, key: Tensor, value: Tensor, grad: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    row_max: Tensor, row_sum: Tensor, softmax: Maybe, out: Tensor, prefix: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    d_query: Out, d_key: Out, d_value: Out, d_pse: Out | None,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
    ).backward(grad, row_max, row_sum, out, d_query, d_key, d_value, d_pse)


@kernel()
def aclnnFlashAttentionVarLenScore(
    query: Tensor, key: Tensor, value: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    prefix: Ints, query_ends: Ints, key_ends: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    row_max: Out, row_sum: Out, softmax: Out | None, out: Out,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends,
    ).forward(row_max, row_sum, out)


@kernel()
def aclnnFlashAttentionUnpaddingScoreGrad(
    query: Tensor, key: Tensor, value: Tensor, grad: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    row_max: Tensor, row_sum: Tensor, softmax: Maybe, out: Tensor,
    prefix: Ints, query_ends: Ints, key_ends: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    d_query: Out, d_key: Out, d_value: Out, d_pse: Out | None,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends,
    ).backward(grad, row_max, row_sum, out, d_query, d_key, d_value, d_pse)


@kernel()
def aclnnFlashAttentionVarLenScoreV4(
    query: Tensor, key: Tensor, value: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    prefix: Ints, query_ends: Ints, key_ends: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int, statistics_layout: str | None,
    row_max: Out, row_sum: Out, softmax: Out | None, out: Out,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends, statistics_layout,
    ).forward(row_max, row_sum, out)


@kernel()
def aclnnFlashAttentionUnpaddingScoreGradV4(
    query: Tensor, key: Tensor, value: Tensor, grad: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    row_max: Tensor, row_sum: Tensor, softmax: Maybe, out: Tensor,
    prefix: Ints, query_ends: Ints, key_ends: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    d_query: Out, d_key: Out, d_value: Out, d_pse: Out | None, statistics_layout: str | None,
) -> None:
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends, statistics_layout,
    ).backward(grad, row_max, row_sum, out, d_query, d_key, d_value, d_pse)


# On Ascend950, these two serve every layout.
@kernel()
def aclnnFlashAttentionScoreV4(
    query: Tensor, key: Tensor, value: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    query_rope: Maybe, key_rope: Maybe, query_scale: Maybe, key_scale: Maybe, value_scale: Maybe,
    sink: Maybe, prefix: Ints, query_ends: Ints, key_ends: Ints, query_start: Ints, key_start: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, inner_precise: int, sparse_mode: int,
    out_dtype: int, pse_type: int, statistics_layout: str | None, seed: int, offset: int,
    row_max: Out, row_sum: Out, softmax: Out | None, out: Out,
) -> None:
    _refuse_extras(pse_type, query_rope, key_rope, query_scale, key_scale, value_scale, sink)
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends, statistics_layout, (seed, offset),
    ).forward(row_max, row_sum, out)


@kernel()
def aclnnFlashAttentionScoreGradV4(
    query: Tensor, key: Tensor, value: Tensor, grad: Tensor,
    pse: Maybe, drop_mask: Maybe, padding_mask: Maybe, mask: Maybe,
    row_max: Tensor, row_sum: Tensor, softmax: Maybe, out: Tensor, sink: Maybe,
    query_rope: Maybe, key_rope: Maybe, query_scale: Maybe, key_scale: Maybe, value_scale: Maybe,
    grad_scale: Maybe, out_scale: Maybe,
    prefix: Ints, query_ends: Ints, key_ends: Ints, query_start: Ints, key_start: Ints,
    scale: float, keep_prob: float, pre_tokens: int, next_tokens: int,
    heads: int, layout: str, statistics_layout: str | None, inner_precise: int, sparse_mode: int,
    pse_type: int, seed: int, offset: int, out_dtype: int,
    d_query: Out, d_key: Out, d_value: Out, d_query_rope: Out | None, d_key_rope: Out | None,
    d_pse: Out | None, d_sink: Out | None,
) -> None:
    scales = query_scale, key_scale, value_scale, grad_scale, out_scale
    _refuse_extras(pse_type, sink, query_rope, key_rope, *scales)
    AttentionCall(
        query, key, value, pse, drop_mask, mask,
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, sparse_mode,
        query_ends, key_ends, statistics_layout, (seed, offset),
    ).backward(grad, row_max, row_sum, out, d_query, d_key, d_value, d_pse)
# fmt: on
