"""The gated delta rule, a linear attention. Its state is a matrix [value, key] for each head.

A step decays the state, and then moves what it recalls for the key towards the value, by beta.
Tokens are packed as [token, head, features], and several value heads may share a key head.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

from ...._cann.checks import require_shape
from ...math.sequences import spans_of
from .. import Float32, Out, require
from .._phases import Phases, phased

_CHUNK = 64


def _check(
    query: Tensor, key: Tensor, value: Tensor, beta: Tensor, gate: Tensor | None, state: Tensor
) -> None:
    (tokens, key_heads, key_size), (heads, value_size) = key.shape, value.shape[1:]
    require(key_heads and heads % key_heads == 0, f"{key_heads} key heads cannot serve {heads}")
    require_shape("query", query, *key.shape)
    require_shape("value", value, tokens, heads, value_size)
    require_shape("beta", beta, tokens, heads)
    require_shape("g", gate, tokens, heads)
    require_shape("the state", state, len(state), heads, value_size, key_size)


def _for_each_head(shared: Tensor, heads: int) -> Tensor:
    return shared.float().repeat_interleave(heads // shared.shape[1], 1)


@phased
def aclnnRecurrentGatedDeltaRule(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    beta: Tensor,
    states: Out,
    lengths: Tensor,
    slots: Tensor,
    gate: Tensor | None,
    key_gate: Tensor | None,
    accepted: Tensor | None,
    scale: Float32,
    out: Out,
) -> Phases:
    """The state after each token goes to its slot. A sequence resumes from the last one accepted."""
    _check(query, key, value, beta, gate, states)
    tokens, heads = beta.shape
    require_shape("ssmStateIndices", slots, tokens)
    require_shape("gk", key_gate, tokens, heads, key.shape[2])
    require_shape("numAcceptedTokens", accepted, len(lengths))
    require_shape("out", out, *value.shape)
    yield
    slot_of, spans = slots.tolist(), spans_of(lengths.tolist(), tokens)
    counts = [1] * len(spans) if accepted is None else accepted.tolist()
    require(all(0 <= slot < len(states) for slot in slot_of), "a state index is out of range")
    for span, count in zip(spans, counts, strict=True):
        require(not span or 1 <= count <= len(span), f"{count} of {len(span)} tokens are accepted")
    query, key = _for_each_head(query, heads) * scale, _for_each_head(key, heads)
    out.zero_()
    for span, count in zip(spans, counts, strict=True):
        if not span:
            continue
        state = states[slot_of[span[count - 1]]].to(torch.float32, copy=True)
        for token in span:
            if gate is not None:
                state *= gate[token, :, None, None].exp()
            if key_gate is not None:
                state *= key_gate[token, :, None].exp()
            error = value[token, :, :, None] - state @ key[token, :, :, None]
            state.baddbmm_(error * beta[token, :, None, None], key[token, :, None])
            out[token] = (state @ query[token, :, :, None])[..., 0]
            states[slot_of[token]] = state


def _chunk(
    state: Tensor, query: Tensor, key: Tensor, value: Tensor, beta: Tensor, gate: Tensor
) -> Tensor:
    """Many steps at once, on [head, token, ...]: their corrections solve a triangular system."""
    total = gate.cumsum(1)
    is_later = torch.ones(key.shape[1], key.shape[1], dtype=torch.bool).triu_(1)
    decay = (total - total.mT).masked_fill_(is_later, -math.inf).exp_()
    corrections = torch.linalg.solve_triangular(
        key @ key.mT * decay * beta,
        (value - key @ state.mT * total.exp()) * beta,
        upper=False,
        unitriangular=True,
    )
    out = query @ state.mT * total.exp() + (query @ key.mT * decay) @ corrections
    state.mul_(total[:, -1:].exp()).baddbmm_(corrections.mT * decay[:, -1:], key)
    return out


@phased
def aclnnChunkGatedDeltaRule(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    beta: Tensor,
    initial: Tensor,
    lengths: Tensor,
    scale: Float32,
    gate: Tensor | None,
    out: Out,
    final: Out,
) -> Phases:
    _check(query, key, value, beta, gate, initial)
    require_shape("actualSeqLengths", lengths, len(initial))
    require_shape("out", out, *value.shape)
    require_shape("finalState", final, *initial.shape)
    yield
    tokens, heads = beta.shape
    gate = torch.zeros(beta.shape, dtype=torch.float32) if gate is None else gate
    out.zero_()
    for sequence, span in enumerate(spans_of(lengths.tolist(), tokens)):
        state = initial[sequence].to(torch.float32, copy=True)
        for start in span[::_CHUNK]:
            rows = slice(start, min(start + _CHUNK, span.stop))
            shared = _for_each_head(query[rows], heads) * scale, _for_each_head(key[rows], heads)
            parts = (*shared, value[rows], beta[rows, :, None], gate[rows, :, None])
            by_head = (part.float().transpose(0, 1) for part in parts)
            out[rows] = _chunk(state, *by_head).transpose(0, 1)
        final[sequence] = state
