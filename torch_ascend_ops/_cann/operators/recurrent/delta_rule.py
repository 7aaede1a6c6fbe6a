"""The gated delta rule, a linear attention. Its state is a matrix [value, key] for each head.

Tokens are packed as [token, head, features], and several value heads may share a key head.
"""

from torch import Tensor

from ...checks import require, require_shape, up_to, within
from .. import Call, Faults, Float32, Maybe, Out, limit, manual_page


class DeltaRule(Call):
    query: Tensor
    key: Tensor
    value: Tensor
    beta: Tensor
    states: Tensor
    lengths: Tensor
    scale: Float32
    gate: Maybe
    out: Out

    def check(self) -> None:
        (tokens, key_heads, key_size), (heads, value_size) = self.key.shape, self.value.shape[1:]
        require(key_heads and heads % key_heads == 0, f"{key_heads} key heads cannot serve {heads}")
        require_shape("query", self.query, *self.key.shape)
        require_shape("value", self.value, tokens, heads, value_size)
        require_shape("beta", self.beta, tokens, heads)
        require_shape("g", self.gate, tokens, heads)
        require_shape("the state", self.states, len(self.states), heads, value_size, key_size)
        require_shape("out", self.out, *self.value.shape)

    def heads_within(self, count: int, size: int) -> Faults:
        yield from within("the number of heads", self.value.shape[1], up_to(count))
        yield from within("the head size", max(self.key.shape[2], self.value.shape[2]), up_to(size))


class DeltaRuleByToken(DeltaRule):
    prototypes = {
        "aclnnRecurrentGatedDeltaRule": """
            query key value beta states lengths slots gate key_gate accepted scale out"""
    }

    states: Out
    slots: Tensor
    key_gate: Maybe
    accepted: Maybe

    def check(self) -> None:
        super().check()
        require_shape("ssmStateIndices", self.slots, len(self.beta))
        require_shape("gk", self.key_gate, *self.beta.shape, self.key.shape[2])
        require_shape("numAcceptedTokens", self.accepted, len(self.lengths))

    @limit(source=manual_page("npu_recurrent_gated_delta_rule"))
    def head_count_and_size(self) -> Faults:
        return self.heads_within(256, 512)


class DeltaRuleByChunk(DeltaRule, of="aclnnChunkGatedDeltaRule"):
    final: Out

    def check(self) -> None:
        super().check()
        require_shape("actualSeqLengths", self.lengths, len(self.states))
        require_shape("finalState", self.final, *self.states.shape)

    @limit(source=manual_page("npu_chunk_gated_delta_rule"))
    def head_count_and_size(self) -> Faults:
        return self.heads_within(64, 128)
