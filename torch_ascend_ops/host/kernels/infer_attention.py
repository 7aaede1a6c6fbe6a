"""Attention for inference: over a prompt, over one new token, or either."""

import torch
from torch import Tensor

from .._kernel import kernel, store
from .._types import Out
from ._attention_call import AttentionCall, SparseMode

Maybe = Tensor | None
Ints = list[int] | None

_SEQUENCE_DIMS = {"BNSD": 2, "BSND": 1, "BSH": 1}


def _refuse_extras(*extras: object) -> None:
    if any(extra is not None for extra in extras):
        raise NotImplementedError(
            "the host runtime's attention for inference takes no pse_shift, quantisation, "
            "paged cache, padding size, shared prefix, rope or sink"
        )


def _lengths(given: Ints, tensor: Tensor, dim: int) -> list[int]:
    """How much of each sequence of the batch is in use. One length stands for all."""
    lengths = given or [tensor.shape[dim]]
    return lengths * len(tensor) if len(lengths) == 1 else lengths[: len(tensor)]


def _mask_of(mask: Tensor, index: int, rows: int, columns: int, is_one_token: bool) -> Tensor:
    """With one token, a mask of two dimensions is [batch, column]."""
    if mask.dim() > 2 or is_one_token:
        mask = torch.atleast_2d(mask[index if len(mask) > 1 else 0])
    return mask[..., :rows, :columns]


# One parameter to a line would hide the likeness of these prototypes.
# fmt: off
def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Maybe, query_lengths: Ints, key_lengths: Ints,
    heads: int, scale: float, pre_tokens: int, next_tokens: int, layout: str, sparse_mode: int,
    out: Tensor,
) -> Tensor:
    """Writes `out`, with zeros past a query's length. Returns each row's log-sum-exp."""
    if layout not in _SEQUENCE_DIMS:
        raise NotImplementedError(f"the host runtime has layouts BNSD, BSND and BSH, not {layout}")
    dim = _SEQUENCE_DIMS[layout]
    statistics = query.new_ones(2, len(query), heads, query.shape[dim], 1, dtype=torch.float32)
    statistics[0] = torch.inf
    out.zero_()
    lengths = zip(_lengths(query_lengths, query, dim), _lengths(key_lengths, key, dim), strict=True)
    for index, (rows, columns) in enumerate(lengths):
        q, result = (tensor[index, None].narrow(dim, 0, rows) for tensor in (query, out))
        k, v = (tensor[index, None].narrow(dim, 0, columns) for tensor in (key, value))
        hidden = None if mask is None else mask.bool()
        if hidden is not None and sparse_mode <= SparseMode.WHOLE_MASK:
            hidden = _mask_of(hidden, index, rows, columns, query.shape[dim] == 1)
        row_max, row_sum = statistics[:, index, None, :, :rows]
        AttentionCall(
            q, k, v, None, None, hidden,
            scale, 1.0, pre_tokens, next_tokens, heads, layout, sparse_mode,
        ).forward(row_max, row_sum, result)
    return statistics[0] + statistics[1].log()


@kernel()
def aclnnPromptFlashAttentionV3(
    query: Tensor, key: Tensor, value: Tensor, pse: Maybe, mask: Maybe,
    query_lengths: Ints, key_lengths: Ints,
    dequant1: Maybe, quant1: Maybe, dequant2: Maybe, quant2: Maybe, quant_offset2: Maybe,
    heads: int, scale: float, pre_tokens: int, next_tokens: int, layout: str, key_heads: int,
    sparse_mode: int, inner_precise: int, out: Out,
) -> None:
    _refuse_extras(pse, dequant1, quant1, dequant2, quant2, quant_offset2)
    _attend(
        query, key, value, mask, query_lengths, key_lengths,
        heads, scale, pre_tokens, next_tokens, layout, sparse_mode, out,
    )


@kernel()
def aclnnIncreFlashAttentionV4(
    query: Tensor, keys: list[Tensor], values: list[Tensor], pse: Maybe, mask: Maybe,
    key_lengths: Ints,
    dequant1: Maybe, quant1: Maybe, dequant2: Maybe, quant2: Maybe, quant_offset2: Maybe,
    antiquant: Maybe, antiquant_offset: Maybe, block_table: Maybe, key_padding: Maybe,
    heads: int, scale: float, layout: str, key_heads: int, block_size: int, inner_precise: int,
    out: Out,
) -> None:
    _refuse_extras(
        pse, dequant1, quant1, dequant2, quant2, quant_offset2, antiquant, antiquant_offset,
        block_table, key_padding,
    )
    (key,), (value,) = keys, values
    _attend(query, key, value, mask, None, key_lengths, heads, scale, 0, 0, layout, 0, out)


@kernel()
def aclnnFusedInferAttentionScoreV3(
    query: Tensor, keys: list[Tensor], values: list[Tensor], pse: Maybe, mask: Maybe,
    query_lengths: Ints, key_lengths: Ints,
    dequant1: Maybe, quant1: Maybe, dequant2: Maybe, quant2: Maybe, quant_offset2: Maybe,
    antiquant: Maybe, antiquant_offset: Maybe, block_table: Maybe,
    query_padding: Maybe, key_padding: Maybe,
    key_antiquant: Maybe, key_offset: Maybe, value_antiquant: Maybe, value_offset: Maybe,
    key_prefix: Maybe, value_prefix: Maybe, prefix_length: Ints,
    query_rope: Maybe, key_rope: Maybe, key_rope_antiquant: Maybe,
    heads: int, scale: float, pre_tokens: int, next_tokens: int, layout: str, key_heads: int,
    sparse_mode: int, inner_precise: int, block_size: int, antiquant_mode: int, wants_lse: bool,
    key_antiquant_mode: int, value_antiquant_mode: int, out: Out, lse: Out | None,
) -> None:
    _refuse_extras(
        pse, dequant1, quant1, dequant2, quant2, quant_offset2, antiquant, antiquant_offset,
        block_table, query_padding, key_padding, key_antiquant, key_offset, value_antiquant,
        value_offset, key_prefix, value_prefix, query_rope, key_rope, key_rope_antiquant,
    )
    (key,), (value,) = keys, values
    log_sum_exp = _attend(
        query, key, value, mask, query_lengths, key_lengths,
        heads, scale, pre_tokens, next_tokens, layout, sparse_mode, out,
    )
    if wants_lse and lse is not None:
        store(lse, log_sum_exp)


@kernel()
def aclnnFusedInferAttentionScoreV5(
    query: Tensor, keys: list[Tensor], values: list[Tensor], pse: Maybe, mask: Maybe,
    query_lengths: Ints, key_lengths: Ints,
    dequant1: Maybe, quant1: Maybe, dequant2: Maybe, quant2: Maybe, quant_offset2: Maybe,
    antiquant: Maybe, antiquant_offset: Maybe, block_table: Maybe,
    query_padding: Maybe, key_padding: Maybe,
    key_antiquant: Maybe, key_offset: Maybe, value_antiquant: Maybe, value_offset: Maybe,
    key_prefix: Maybe, value_prefix: Maybe, prefix_length: Ints,
    query_rope: Maybe, key_rope: Maybe, key_rope_antiquant: Maybe,
    query_dequant: Maybe, sink: Maybe, query_start: Ints, key_start: Ints,
    heads: int, scale: float, pre_tokens: int, next_tokens: int, layout: str, key_heads: int,
    sparse_mode: int, inner_precise: int, block_size: int, antiquant_mode: int, wants_lse: bool,
    key_antiquant_mode: int, value_antiquant_mode: int, query_quant_mode: int, pse_type: int,
    out: Out, lse: Out | None,
) -> None:
    _refuse_extras(query_dequant, sink)
    aclnnFusedInferAttentionScoreV3(
        query, keys, values, pse, mask, query_lengths, key_lengths,
        dequant1, quant1, dequant2, quant2, quant_offset2, antiquant, antiquant_offset,
        block_table, query_padding, key_padding, key_antiquant, key_offset, value_antiquant,
        value_offset, key_prefix, value_prefix, prefix_length, query_rope, key_rope,
        key_rope_antiquant, heads, scale, pre_tokens, next_tokens, layout, key_heads,
        sparse_mode, inner_precise, block_size, antiquant_mode, wants_lse,
        key_antiquant_mode, value_antiquant_mode, out, lse,
    )
# fmt: on
