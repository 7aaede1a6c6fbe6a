"""The gated delta rule.

A step decays the state, and then moves what it recalls for the key towards the value, by beta.
"""

import math

import torch
from torch import Tensor

from ...._cann.lengths import spans_of
from ...._cann.operators.recurrent.delta_rule import DeltaRule, DeltaRuleByChunk, DeltaRuleByToken
from .. import kernel, require

_CHUNK = 64


def _query_and_key(call: DeltaRule, rows: slice) -> tuple[Tensor, Tensor]:
    """For each value head, in float32."""
    sharing = call.value.shape[1] // call.key.shape[1]
    query, key = (
        each[rows].float().repeat_interleave(sharing, 1) for each in (call.query, call.key)
    )
    return query * call.scale, key


@kernel(trial=False)
def by_token(call: DeltaRuleByToken) -> None:
    """The state after each token goes to its slot. A sequence resumes from the last one accepted."""
    states, slot_of = call.states, call.slots.tolist()
    spans = [range(len(slot_of))[span] for span in spans_of(call.lengths.tolist(), len(slot_of))]
    counts = [1] * len(spans) if call.accepted is None else call.accepted.tolist()
    require(all(0 <= slot < len(states) for slot in slot_of), "a state index is out of range")
    for span, count in zip(spans, counts, strict=True):
        require(not span or 1 <= count <= len(span), f"{count} of {len(span)} tokens are accepted")
    query, key = _query_and_key(call, slice(None))
    call.out.zero_()
    for span, count in zip(spans, counts, strict=True):
        if not span:
            continue
        state = states[slot_of[span[count - 1]]].to(torch.float32, copy=True)
        for token in span:
            if call.gate is not None:
                state *= call.gate[token, :, None, None].exp()
            if call.key_gate is not None:
                state *= call.key_gate[token, :, None].exp()
            error = call.value[token, :, :, None] - state @ key[token, :, :, None]
            state.baddbmm_(error * call.beta[token, :, None, None], key[token, :, None])
            call.out[token] = (state @ query[token, :, :, None])[..., 0]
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


@kernel(trial=False)
def by_chunk(call: DeltaRuleByChunk) -> None:
    gate = torch.zeros(call.beta.shape, dtype=torch.float32) if call.gate is None else call.gate
    per_token = call.value, call.beta[..., None], gate[..., None]
    call.out.zero_()
    for sequence, span in enumerate(spans_of(call.lengths.tolist(), len(gate))):
        state = call.states[sequence].to(torch.float32, copy=True)
        for start in range(span.start, span.stop, _CHUNK):
            rows = slice(start, min(start + _CHUNK, span.stop))
            parts = *_query_and_key(call, rows), *(part[rows] for part in per_token)
            by_head = (part.float().transpose(0, 1) for part in parts)
            call.out[rows] = _chunk(state, *by_head).transpose(0, 1)
        call.final[sequence] = state
