"""Attention for inference. CANN has one kernel for a prompt, and another for one new token.

The fused operator picks between them by the query's length. No source covers Ascend950.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from ...kernels.attention._inference_call import InferenceCall
from ...math.attention_terms import SparseMode
from .. import Broken, Chip, rule
from ._common import BELOW_950, ON_310P, Sizes, empty_band, untileable

_PROMPT = "aclnnPromptFlashAttentionV3"
_DECODE = "aclnnIncreFlashAttentionV4"
_FUSED = [f"aclnnFusedInferAttentionScoreV{version}" for version in (2, 3, 4)]

_ROOT = "hicann/ops-transformer: attention"
_PROMPT_TILING = f"{_ROOT}/prompt_flash_attention/op_host/prompt_flash_attention_tiling.cpp"
_DECODE_TILING = f"{_ROOT}/incre_flash_attention/op_host/incre_flash_attention_tiling*.cpp"
_FUSED_TILING = (
    f"{_ROOT}/fused_infer_attention_score/op_host/fused_infer_attention_score_tiling.cpp"
)
_MANUAL = (
    "Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-npu_fused_infer_attention_score.md"
)
_BOTH = f"{_PROMPT_TILING}; {_DECODE_TILING}"

_ALIGNMENT = 16
_PAD_HEADS = "Pad the query, key and value with zeros, and keep the scale"


class _Call:
    """The three prototypes as one. A paged key is as long as its block table allows."""

    def __init__(self, operator: str, chip: Chip, **parameters: Any) -> None:
        self.operator = operator
        self.given = given = InferenceCall(**parameters)
        self.query = Sizes(*given.queries.shape)
        self.key, self.value = (Sizes(*given.cache_shape(x)) for x in (given.key, given.value))
        self.mask, self.layout, self.sparse_mode = given.mask, given.layout, given.sparse_mode
        self.key_heads, self.key_lengths = given.key_heads or given.heads, given.key_lengths
        self.pre_tokens, self.next_tokens = given.pre_tokens, given.next_tokens
        self.inner_precise = given.inner_precise

    @property
    def is_prompt(self) -> bool:
        return self.operator == _PROMPT or (self.operator in _FUSED and self.query.length > 1)

    @property
    def is_classic(self) -> bool:
        """Packed sequences, MLA and tree masks have kernels of their own, with other limits."""
        given = self.given
        return (
            not given.is_packed and given.query_rope is None and self.sparse_mode != SparseMode.TREE
        )

    @property
    def group(self) -> int:
        """How many of the query's heads share one of the key's."""
        return self.query.heads // self.key.heads


_Check = Callable[[_Call], Broken | None]


def _rule(
    source: str, chips: Collection[Chip] = BELOW_950, *, only_classic: bool = True
) -> Callable[[_Check], _Check]:
    """Declares a rule of all the operators. An empty call breaks none."""

    def declare(check: _Check) -> _Check:
        def of_parameters(**named: Any) -> Broken | None:
            call = _Call(**named)
            is_empty = 0 in call.query or 0 in call.key
            return None if is_empty or (only_classic and not call.is_classic) else check(call)

        of_parameters.__name__ = check.__name__
        rule(_PROMPT, _DECODE, *_FUSED, chips=chips, source=source)(of_parameters)
        return check

    return declare


def _above(*limits: tuple[str, int, int], remedy: str = "") -> Broken | None:
    for subject, size, limit in limits:
        if size > limit:
            return untileable(f"{subject} is {size}; the limit is {limit}", remedy)
    return None


@_rule(_BOTH, only_classic=False)
def head_size(call: _Call) -> Broken | None:
    return _above(("the head size", call.query.head_size, 512), remedy="Use more heads")


@_rule(_BOTH)
def head_count(call: _Call) -> Broken | None:
    heads = call.query.heads if call.is_prompt else call.key.heads
    return _above(("the number of heads", heads, 256), remedy="Split the heads over two calls")


@_rule(_BOTH)
def group_size(call: _Call) -> Broken | None:
    subject = "the number of query heads for each key head"
    return _above((subject, call.group, 64), remedy="Repeat the heads of the key and value")


@_rule(f"{_BOTH}; {_ROOT}/fused_infer_attention_score/docs/{_FUSED[1]}.md", only_classic=False)
def key_heads_are_stated(call: _Call) -> Broken | None:
    is_checked = call.operator != _DECODE or call.layout == "BSH"
    if is_checked and call.key_heads != call.key.heads:
        return untileable(
            f"the key has {call.key.heads} heads; num_key_value_heads, which defaults to "
            f"num_heads, must say so, and says {call.key_heads}",
            f"Pass num_key_value_heads={call.key.heads}",
        )
    return None


@_rule(_BOTH)
def value_head_size(call: _Call) -> Broken | None:
    ours, keys = call.value.head_size, call.key.head_size
    if ours > keys or (ours < keys and not call.is_prompt):
        relation = "may not exceed" if call.is_prompt else "must equal"
        return untileable(
            f"the value's head size is {ours}; it {relation} the key's, {keys}", _PAD_HEADS
        )
    return None


def _unaligned_heads(call: _Call) -> Broken | None:
    if (size := call.query.head_size) % _ALIGNMENT:
        return untileable(
            f"the head size is {size}; it must be a multiple of {_ALIGNMENT}", _PAD_HEADS
        )
    return None


@_rule(_FUSED_TILING)
def fused_prompt_is_aligned(call: _Call) -> Broken | None:
    """The prompt operator pads its own inputs, and the fused one does not."""
    return _unaligned_heads(call) if call.operator in _FUSED and call.is_prompt else None


@_rule(_PROMPT_TILING)
def prompt_mode(call: _Call) -> Broken | None:
    if not call.is_prompt:
        return None
    if call.sparse_mode > SparseMode.BAND:
        return untileable(f"the sparse mode is {call.sparse_mode}; it must be from 0 to 4")
    if call.sparse_mode and call.mask is None:
        return untileable(
            f"there is no atten_mask; sparse mode {call.sparse_mode} needs one",
            "For modes 2 to 4, pass torch.ones(2048, 2048, dtype=torch.bool).triu(1)",
        )
    return None


@_rule(_PROMPT_TILING)
def prompt_mask(call: _Call) -> Broken | None:
    if call.mask is None or not call.is_prompt:
        return None
    is_paged = call.given.block_table is not None
    columns = max(call.key_lengths or [0]) if is_paged else call.key.length
    shape, scores = list(call.mask.shape), [call.query.length, columns]
    if call.sparse_mode > SparseMode.WHOLE_MASK:
        if all(size == 1 for size in shape[:-2]):
            return None
        return untileable(
            f"the mask has shape {shape}; sparse mode {call.sparse_mode} takes one of [2048, 2048]"
        )
    covers = len(shape) >= 2 and shape[-2] >= scores[0] and shape[-1] >= scores[1]
    if covers and (len(shape) == 2 or shape[0] in (1, call.query.batch)):
        return None
    return untileable(
        f"the mask has shape {shape}; it must be at least [Sq, Skv], here {scores}, "
        f"with a batch of 1 or {call.query.batch}",
        "Expand it to [B, 1, Sq, Skv]",
    )


@_rule(_PROMPT_TILING)
def prompt_band(call: _Call) -> Broken | None:
    has_band = call.sparse_mode in (SparseMode.DEFAULT, SparseMode.BAND)
    if call.mask is None or not (call.is_prompt and has_band):
        return None
    tokens, from_end = (call.pre_tokens, call.next_tokens), call.sparse_mode == SparseMode.BAND
    if empty_band(*tokens, call.query.length, call.key.length, from_end=from_end):
        return untileable(
            f"pre_tokens {call.pre_tokens} and next_tokens {call.next_tokens} hide every key; "
            "the band between them may not be empty"
        )
    return None


@_rule(_DECODE_TILING)
def decode_length(call: _Call) -> Broken | None:
    if call.is_prompt:
        return None
    subject, remedy = "the query's length", "Use npu_prompt_flash_attention for a prompt"
    return _above((subject, call.query.length, 16), remedy=remedy)


@_rule(_DECODE_TILING)
def decode_mask(call: _Call) -> Broken | None:
    if call.mask is None or call.is_prompt or call.query.length > 1:
        return None
    if call.sparse_mode in (SparseMode.CAUSAL_FROM_BOTTOM_RIGHT, SparseMode.BAND):
        return None
    batch = call.query.batch
    longest = max((call.key_lengths or [call.key.length])[:batch])
    if len(call.mask) == batch and call.mask.shape[-1] >= longest:
        return None
    return untileable(
        f"the mask has shape {list(call.mask.shape)}; for one token, its first size must be the "
        f"batch, {batch}, and its last at least the key's length, {longest}",
        "Expand it to [B, 1, 1, Skv]",
    )


@_rule(_DECODE_TILING)
def decode_precision(call: _Call) -> Broken | None:
    if not call.is_prompt and call.inner_precise not in (0, 1):
        return untileable(f"inner_precise is {call.inner_precise}; for one token it is 0 or 1")
    return None


@_rule(f"{_BOTH}; {_MANUAL}", only_classic=False)
def block_size(call: _Call) -> Broken | None:
    if call.given.block_table is None:
        return None
    size, multiple, limit = call.given.block_size, _ALIGNMENT, 1024
    if call.is_classic:
        multiple, limit = (
            128 if call.is_prompt else 32 // min(2, call.given.key.element_size()),
            512,
        )
    if size % multiple or size > limit:
        return untileable(
            f"the block size is {size}; here it must be a multiple of {multiple}, up to {limit}",
            "Use blocks of 128",
        )
    return None


@_rule(_FUSED_TILING, only_classic=False)
def left_padding(call: _Call) -> Broken | None:
    given = call.given
    is_padded = given.query_padding is not None or given.key_padding is not None
    if is_padded and call.is_prompt and (given.is_packed or given.block_table is not None):
        return untileable("a packed or paged prompt takes no padding size")
    return None


@_rule(_MANUAL, only_classic=False)
def latent_sizes(call: _Call) -> Broken | None:
    rope = call.given.query_rope
    if rope is None:
        return None
    size, rope_size = (
        call.query.head_size,
        rope.shape[-1] // (call.query.heads if "H" in call.layout else 1),
    )
    if size not in (128, 512) or rope_size != 64 or (size == 512 and call.key.heads != 1):
        return untileable(
            f"the key has {call.key.heads} heads of {size}, and a rope part of {rope_size}; that "
            "part must have 64 features, and the key heads of 128 or one head of 512",
            "Join the rope parts to the query and the key",
        )
    return None


@_rule(_BOTH, ON_310P)
def sizes_on_310p(call: _Call) -> Broken | None:
    return _above(
        ("the batch", call.query.batch, 128 if call.is_prompt else 256),
        ("the sequence's length", max(call.query.length, call.key.length), 65536),
    )


@_rule(_PROMPT_TILING, ON_310P)
def masked_prompt_on_310p(call: _Call) -> Broken | None:
    rows, columns = call.query.length, call.key.length
    if call.is_prompt and call.mask is not None and (rows != columns or rows % _ALIGNMENT):
        return untileable(
            f"there are {rows} queries and {columns} keys; with a mask, they must be the same "
            f"multiple of {_ALIGNMENT}",
            "Pad the sequences, and mask the padding",
        )
    return None


@_rule(_PROMPT_TILING, ON_310P)
def no_window_on_310p(call: _Call) -> Broken | None:
    is_ahead_whole = call.next_tokens == 0 or call.next_tokens >= call.key.length
    if call.is_prompt and (call.pre_tokens < call.query.length or not is_ahead_whole):
        return untileable(
            f"pre_tokens is {call.pre_tokens} and next_tokens is {call.next_tokens}; each must "
            "cover the whole sequence, except that next_tokens may be 0",
            "Put the window in the mask",
        )
    return None


@_rule(_DECODE_TILING, ON_310P)
def decode_is_aligned_on_310p(call: _Call) -> Broken | None:
    return None if call.is_prompt else _unaligned_heads(call)


@_rule(_DECODE_TILING, ON_310P)
def shared_heads_on_310p(call: _Call) -> Broken | None:
    if call.is_prompt or call.group == 1:
        return None
    if call.layout != "BNSD" or call.query.head_size > 128 or call.group > 32:
        return untileable(
            f"{call.group} query heads of size {call.query.head_size} share a key head in layout "
            f"{call.layout}; that needs layout BNSD, at most 32 of them, and a size of at most 128",
            "Repeat the heads of the key and value",
        )
    return None
