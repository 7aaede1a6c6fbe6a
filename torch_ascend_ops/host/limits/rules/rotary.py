"""Rotary embeddings. CANN tells the layout of x from the dimensions that cos repeats over.

The published source has neither a rotation matrix nor packed sequences, so those calls have no rules.
"""

from __future__ import annotations

import math

from torch import Tensor

from .. import Broken, Chip, rule
from ._common import ABOVE_310P, BELOW_950, ON_310P, ON_910B, untileable

_FORWARD = "aclnnRotaryPositionEmbedding", "aclnnRotaryPositionEmbeddingV2"
_BACKWARD = "aclnnRotaryPositionEmbeddingGrad"
_ROOT = "hicann/ops-transformer: posembedding/rotary_position_embedding"
_HALF_TILING = f"{_ROOT}/op_host/rope_rotate_half_tiling.cpp"
_MANUAL = f"{_ROOT}/docs/aclnnRotaryPositionEmbedding.md"

_HALF, _INTERLEAVE = 0, 1
_PACKED_RANK = 3
_BLOCK_BYTES = 32
# The least of any Ascend910B. With more, slightly more calls are refused.
_VECTOR_CORES = 40
_MAX_REPEATS = 999
_HEAD_SIZES_OF_310P = 32, 64, 96, 128
_EXPAND = "Expand cos and sin to the shape of x"


def _is_plain(x: Tensor, cos: Tensor, rotation: Tensor | None = None) -> bool:
    return rotation is None and x.numel() > 0 and x.dim() == cos.dim() == 4


def _shapes(x: Tensor, cos: Tensor) -> str:
    return f"x has shape {list(x.shape)} and cos {list(cos.shape)}"


@rule(*_FORWARD, source=f"{_HALF_TILING}; {_MANUAL}")
def tables_match(
    x: Tensor, cos: Tensor, sin: Tensor, rotation: Tensor | None = None
) -> Broken | None:
    if rotation is not None or not x.numel() or x.dim() == _PACKED_RANK:
        return None
    if _is_plain(x, cos) and cos.shape == sin.shape and cos.shape[-1] == x.shape[-1]:
        return None
    return untileable(
        f"{_shapes(x, cos)} and sin {list(sin.shape)}; all must have 4 dimensions and the same "
        "last size, and cos and sin one shape",
        "Add dimensions of size 1, as in cos[None, None]",
    )


@rule(*_FORWARD, chips=ABOVE_310P, source=f"{_HALF_TILING}; {_MANUAL}")
def head_size(x: Tensor, mode: int, chip: Chip, rotation: Tensor | None = None) -> Broken | None:
    limit = 896 if chip in ON_910B and mode == _HALF else 1024
    if rotation is None and x.numel() and x.shape[-1] > limit:
        return untileable(f"the head size is {x.shape[-1]}; the limit is {limit}")
    return None


@rule(*_FORWARD, chips=ON_310P, source=f"{_HALF_TILING}; {_MANUAL}")
def halves_of_four_sizes(x: Tensor, mode: int, rotation: Tensor | None = None) -> Broken | None:
    if rotation is not None or not x.numel():
        return None
    if mode == _INTERLEAVE:
        return untileable("the mode is interleave; this chip has only mode half")
    if x.shape[-1] not in _HEAD_SIZES_OF_310P:
        return untileable(f"the head size is {x.shape[-1]}; it must be 32, 64, 96 or 128")
    return None


@rule(*_FORWARD, chips=BELOW_950, source=_MANUAL)
def repeats(x: Tensor, cos: Tensor, mode: int, rotation: Tensor | None = None) -> Broken | None:
    if not _is_plain(x, cos, rotation):
        return None
    sizes = [size for size, own in zip(x.shape[:3], cos.shape[:3], strict=True) if own == 1]
    subject, counts = ("B x N", [math.prod(sizes)]) if mode == _INTERLEAVE else ("B and N", sizes)
    if any(count > _MAX_REPEATS for count in counts):
        return untileable(
            f"{_shapes(x, cos)}; {subject}, over which cos repeats, must be under {_MAX_REPEATS + 1}",
            "Split the batch",
        )
    return None


@rule(*_FORWARD, source=f"{_HALF_TILING}; {_MANUAL}")
def not_only_the_batch_repeats(
    x: Tensor, cos: Tensor, rotation: Tensor | None = None
) -> Broken | None:
    if _is_plain(x, cos, rotation) and cos.shape[0] < x.shape[0] and 1 not in cos.shape[1:3]:
        return untileable(
            f"{_shapes(x, cos)}; a cos that repeats over the batch must repeat over the heads too",
            _EXPAND,
        )
    return None


@rule(*_FORWARD, chips=BELOW_950, source=_HALF_TILING)
def heads_before_sequence(
    x: Tensor, cos: Tensor, mode: int, rotation: Tensor | None = None
) -> Broken | None:
    if mode != _HALF or not _is_plain(x, cos, rotation):
        return None
    batch, heads, length, size = x.shape
    if cos.shape[2] == 1 or cos.shape[0] == batch or cos.shape[1] == heads:
        return None
    remedy = "Transpose x to [B, S, N, D] and cos and sin to [1, S, 1, D]"
    if size // 2 * x.element_size() % _BLOCK_BYTES == 0:
        if batch * heads > 8 * length:
            return untileable(
                f"{_shapes(x, cos)}; in layout [B, N, S, D], B x N is at most 8 x S, "
                f"but it is {batch * heads}, with S = {length}",
                remedy,
            )
    elif size < 80 and 2 * batch * heads > math.ceil(length / _VECTOR_CORES):
        return untileable(
            f"{_shapes(x, cos)}; in layout [B, N, S, D], a head size under 80 must be a multiple "
            f"of {2 * _BLOCK_BYTES // x.element_size()}, unless S is about 80 x B x N or more",
            remedy,
        )
    return None


@rule(*_FORWARD, chips=ON_910B, source=f"{_ROOT}/op_host/rope_interleaved_tiling.cpp")
def interleaved_layout(
    x: Tensor, cos: Tensor, mode: int, rotation: Tensor | None = None
) -> Broken | None:
    if mode != _INTERLEAVE or not _is_plain(x, cos, rotation):
        return None
    if cos.shape[:3] in [(x.shape[0], 1, 1), (1, x.shape[1], 1), (1, 1, x.shape[2])]:
        return None
    return untileable(
        f"{_shapes(x, cos)}; in mode interleave, cos is [1, 1, S, D], [1, S, 1, D] or [S, 1, 1, D]",
        "Merge the dimensions that cos varies over into one",
    )


@rule(_BACKWARD, chips=ON_910B, source=f"{_ROOT}_grad/op_host/rope_half_grad_tiling.cpp")
def backward_layout(grad: Tensor, cos: Tensor, mode: int) -> Broken | None:
    if mode != _HALF or not _is_plain(grad, cos):
        return None
    first, second, third = grad.shape[:3]
    layouts = [
        ((first, second, third), True),
        ((first, second, 1), True),
        ((1, second, 1), first > 1),
        ((1, 1, third), first > 1),
        ((first, 1, third), first < third),
        ((first, 1, 1), second > 1),
    ]
    if (cos.shape[:3], True) in layouts:
        return None
    return untileable(
        f"{_shapes(grad, cos)}; for the gradient, cos must vary along the sequence, and one of "
        "[B, 1, S, D] needs B < S",
        _EXPAND,
    )
