"""Attention over chosen keys: DeepSeek's sparse attention, and attention under a mask of blocks."""

from __future__ import annotations

from collections.abc import Iterator

import torch

from ...._cann.operators.sparse_attention.chosen_keys import (
    Blocks,
    BlocksBackward,
    BlocksForward,
    ChosenBackward,
    ChosenForward,
    QuantisedForward,
)
from ...math.attention import store_parts
from .. import kernel, store
from ._selection import Attending, Dequantised, Piece, Rows, Scores, by_token, gradients, pieces


def _operands(call: ChosenForward) -> tuple[Scores, Rows]:
    if not isinstance(call, QuantisedForward):
        return Scores.of(call), call.key if call.value is None else call.value
    codes, rope, scales = call.key.split(call.key_bytes, -1)
    latent = Dequantised(codes, scales.view(torch.float32))
    return Scores([call.query], [latent, rope.view(call.query.dtype)], call.scale), latent


@kernel(trial=False)
def attend_to_chosen(call: ChosenForward) -> None:
    scores, value = _operands(call)
    chosen = pieces(call, scores.cost(is_dense=False), call.chosen, call.block_size)
    done = Attending(scores, value, call.out, call.sinks).attend_all(chosen)
    for out, statistic in ((call.largest, done.largest), (call.total, done.total)):
        if call.wants_statistics and out is not None:
            store(by_token(out), statistic)


@kernel(trial=False)
def chosen_backward(call: ChosenBackward) -> None:
    scores, value = Scores.of(call), call.key if call.value is None else call.value
    chosen = pieces(call, scores.cost(is_dense=False), call.chosen, call.block_size)
    statistics = by_token(call.largest), by_token(call.total)
    d_query, d_key, d_value = gradients(scores, value, chosen, call.grad, call.out, statistics)
    if call.value is None:
        d_key[..., : value.shape[-1]] += d_value
    elif call.d_value is not None:
        store(call.d_value, d_value)
    store_parts(d_query, call.d_query, call.d_query_rope)
    store_parts(d_key, call.d_key, call.d_key_rope)


def _masked_pieces(call: Blocks, scores: Scores) -> Iterator[Piece]:
    for piece in pieces(call, scores.cost(is_dense=True)):
        rows = torch.tensor(piece.span)[:, None] // call.block_shape[0]
        columns = torch.arange(piece.hidden.shape[-1]) // call.block_shape[1]
        seen = call.blocks[piece.sequence][:, rows, columns].transpose(0, 1)
        yield piece._replace(hidden=seen.unflatten(1, (scores.key_heads, -1)) == 0)


@kernel(trial=False)
def attend_to_blocks(call: BlocksForward) -> None:
    scores = Scores.of(call)
    done = Attending(scores, call.value, call.out).attend_all(_masked_pieces(call, scores))
    # torch_npu's gradient reads it, wanted or not.
    if call.lse is not None:
        store(call.lse, (done.total.log() + done.largest).flatten(-3, -2))


@kernel(trial=False)
def blocks_backward(call: BlocksBackward) -> None:
    scores = Scores.of(call)
    lse, masked = call.lse.reshape(scores.statistics_shape), _masked_pieces(call, scores)
    found = gradients(scores, call.value, masked, call.grad, call.out, (lse, torch.ones_like(lse)))
    for target, gradient in zip((call.d_query, call.d_key, call.d_value), found, strict=True):
        store(target, gradient)
