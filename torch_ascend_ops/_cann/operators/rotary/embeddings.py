"""Rotary embeddings of one tensor. CANN tells its layout from the dimensions that cos repeats over.

The published source has neither a rotation matrix nor packed sequences, so those calls have no limits.
"""

import enum
import functools
import math

from torch import Tensor

from ...chips import ABOVE_310P, BELOW_950, BLOCK_BYTES, ON_310P, ON_910B
from .. import Broken, Call, Faults, Maybe, at_most, limit, require_among, untileable

_FOLDER = "hicann/ops-transformer: posembedding"
_ROOT = f"{_FOLDER}/rotary_position_embedding"
_HALF_TILING = f"{_ROOT}/op_host/rope_rotate_half_tiling.cpp"
_MANUAL = f"{_ROOT}/docs/aclnnRotaryPositionEmbedding.md"
_BOTH = f"{_HALF_TILING}; {_MANUAL}"

_PACKED_RANK = 3
# The least of any Ascend910B. With more, slightly more calls are refused.
_VECTOR_CORES = 40
_EXPAND = "Expand cos and sin to the shape of x"


class Pairing(enum.IntEnum):
    """Which two features make a pair."""

    HALF = 0
    INTERLEAVE = 1
    # Each half is paired by itself, as in HALF.
    QUARTER = 2
    # Neighbours are pairs, and come out as in HALF.
    INTERLEAVE_HALF = 3


class Turn(Call):
    x: Tensor
    cos: Tensor
    sin: Tensor
    mode: int = Pairing.INTERLEAVE_HALF
    rotation: Maybe = None

    @functools.cached_property
    def has_limits(self) -> bool:
        return self.rotation is None and bool(self.x.numel() > 0)

    @property
    def is_plain(self) -> bool:
        return self.has_limits and self.x.dim() == self.cos.dim() == 4

    @property
    def is_plain_half(self) -> bool:
        return self.mode == Pairing.HALF and self.is_plain

    def check(self) -> None:
        if self.rotation is None:
            require_among("the mode", self.mode, range(len(Pairing)))

    def misfit(self, rule: str, remedy: str) -> Broken:
        shapes = f"x has shape {list(self.x.shape)} and cos {list(self.cos.shape)}"
        return untileable(f"{shapes}; {rule}", remedy)


class Rotary(Turn):
    prototypes = {
        "aclnnRotaryPositionEmbedding": "x cos sin mode",
        "aclnnRotaryPositionEmbeddingV2": "x cos sin mode rotation",
    }

    @limit(source=_BOTH, when="has_limits")
    def tables_match(self) -> Faults:
        x, cos, sin = self.x.shape, self.cos.shape, self.sin.shape
        if len(x) != _PACKED_RANK and not (self.is_plain and cos == sin and cos[-1] == x[-1]):
            yield untileable(
                f"x has shape {list(x)} and cos {list(cos)} and sin {list(sin)}; all must have 4 "
                "dimensions and the same last size, and cos and sin one shape",
                "Add dimensions of size 1, as in cos[None, None]",
            )

    @limit(ABOVE_310P, source=_BOTH, when="has_limits")
    def head_size(self) -> Faults:
        most = 896 if self.chip in ON_910B and self.mode == Pairing.HALF else 1024
        return at_most("the head size", self.x.shape[-1], most)

    @limit(ON_310P, source=_BOTH, when="has_limits")
    def halves_of_four_sizes(self) -> Faults:
        if self.mode == Pairing.INTERLEAVE:
            yield untileable("the mode is interleave; this chip has only mode half")
        if (size := self.x.shape[-1]) not in (32, 64, 96, 128):
            yield untileable(f"the head size is {size}; it must be 32, 64, 96 or 128")

    @limit(BELOW_950, source=_MANUAL, when="is_plain")
    def repeats(self) -> Faults:
        subject = "B and N"
        counts = [self.x.shape[dim] for dim in range(3) if self.cos.shape[dim] == 1]
        if self.mode == Pairing.INTERLEAVE:
            subject, counts = "B x N", [math.prod(counts)]
        if any(count >= 1000 for count in counts):
            yield self.misfit(
                f"{subject}, over which cos repeats, must be under 1000", "Split the batch"
            )

    @limit(source=_BOTH, when="is_plain")
    def not_only_the_batch_repeats(self) -> Faults:
        if self.cos.shape[0] < self.x.shape[0] and 1 not in self.cos.shape[1:3]:
            yield self.misfit(
                "a cos that repeats over the batch must repeat over the heads too", _EXPAND
            )

    @limit(BELOW_950, source=_HALF_TILING, when="is_plain_half")
    def heads_before_sequence(self) -> Faults:
        (batch, heads, length, size), cos = self.x.shape, self.cos.shape
        if cos[2] == 1 or cos[0] == batch or cos[1] == heads:
            return
        remedy = "Transpose x to [B, S, N, D] and cos and sin to [1, S, 1, D]"
        per_block = BLOCK_BYTES // self.x.element_size()
        if size // 2 % per_block == 0:
            if batch * heads > 8 * length:
                rule = f"B x N is at most 8 x S, but it is {batch * heads}, with S = {length}"
                yield self.misfit(f"in layout [B, N, S, D], {rule}", remedy)
        elif size < 80 and 2 * batch * heads > math.ceil(length / _VECTOR_CORES):
            rule = f"must be a multiple of {2 * per_block}, unless S is about 80 x B x N or more"
            yield self.misfit(f"in layout [B, N, S, D], a head size under 80 {rule}", remedy)

    @limit(ON_910B, source=f"{_ROOT}/op_host/rope_interleaved_tiling.cpp", when="is_plain")
    def interleaved_layout(self) -> Faults:
        first, second, third, _ = self.x.shape
        layouts = (first, 1, 1), (1, second, 1), (1, 1, third)
        if self.mode == Pairing.INTERLEAVE and self.cos.shape[:3] not in layouts:
            yield self.misfit(
                "in mode interleave, cos is [1, 1, S, D], [1, S, 1, D] or [S, 1, 1, D]",
                "Merge the dimensions that cos varies over into one",
            )


class RotaryGradient(Turn):
    """The result's gradient stands for x, whose shape it has."""

    prototypes = {"aclnnRotaryPositionEmbeddingGrad": "x cos sin _ mode"}

    @limit(ON_910B, source=f"{_ROOT}_grad/op_host/rope_half_grad_tiling.cpp", when="is_plain_half")
    def backward_layout(self) -> Faults:
        first, second, third, _ = self.x.shape
        layouts = [
            ((first, second, third), True),
            ((first, second, 1), True),
            ((1, second, 1), first > 1),
            ((1, 1, third), first > 1),
            ((first, 1, third), first < third),
            ((first, 1, 1), second > 1),
        ]
        if (self.cos.shape[:3], True) not in layouts:
            rule = "cos must vary along the sequence, and one of [B, 1, S, D] needs B < S"
            yield self.misfit(f"for the gradient, {rule}", _EXPAND)


class InterleavedRotary(Turn):
    prototypes = {"aclnnInterleaveRope": "x cos sin"}

    @limit(ON_910B, source=f"{_FOLDER}/interleave_rope/op_host/interleave_rope_tiling.cpp")
    def interleave_shapes(self) -> Faults:
        (batch, _, length, size), cos = self.x.shape, self.cos.shape
        taken = (batch, 1, length, 64), (batch, 1, 1, 64)
        if size != 64 or cos != self.sin.shape or cos not in taken:
            rule = "x must be [B, N, S, 64], and cos and sin [B, 1, S or 1, 64]"
            yield self.misfit(rule, "Expand cos and sin over the batch")
