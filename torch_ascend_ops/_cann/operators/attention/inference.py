"""Attention for inference, and its limits. No source covers those of Ascend950.

CANN has one kernel for a prompt, and another for one new token. The fused operator picks between
them by the query's length.
"""

import functools

from torch import Tensor

from ...checks import at_most, require, require_among, untileable
from .. import BELOW_950, BLOCK_BYTES, ON_310P, Call, Faults, limit, manual_page, without
from .inference_parameters import InferenceParameters
from .terms import Sizes, SparseMode

_INT8 = "dequant1 quant1 dequant2 quant2 quant_offset2"
_OPTIONS = "heads scale pre_tokens next_tokens layout key_heads sparse_mode inner_precise"
_NEWEST = f"""
    query keys values pse mask query_lengths key_lengths {_INT8} antiquant antiquant_offset
    block_table query_padding key_padding key_antiquant key_offset value_antiquant value_offset
    key_prefix value_prefix prefix_length query_rope key_rope key_rope_antiquant query_dequant sink
    query_start key_start {_OPTIONS} page_size antiquant_mode wants_lse key_antiquant_mode
    value_antiquant_mode query_quant_mode pse_type out lse"""
_V4 = without(_NEWEST, "query_start key_start pse_type")
_V3 = without(_V4, "query_dequant sink query_quant_mode")

_PROMPT = "aclnnPromptFlashAttentionV3"
_DECODE = "aclnnIncreFlashAttentionV4"
_FUSED = [f"aclnnFusedInferAttentionScoreV{version}" for version in (2, 3, 4)]

_ROOT = "hicann/ops-transformer: attention"
_PROMPT_TILING = f"{_ROOT}/prompt_flash_attention/op_host/prompt_flash_attention_tiling.cpp"
_DECODE_TILING = f"{_ROOT}/incre_flash_attention/op_host/incre_flash_attention_tiling*.cpp"
_FUSED_TILING = (
    f"{_ROOT}/fused_infer_attention_score/op_host/fused_infer_attention_score_tiling.cpp"
)
_PAGE = f"{_ROOT}/fused_infer_attention_score/docs/{_FUSED[1]}.md"
_MANUAL = manual_page("npu_fused_infer_attention_score")
_BOTH = f"{_PROMPT_TILING}; {_DECODE_TILING}"

_ALIGNMENT = 16
_PAD_HEADS = "Pad the query, key and value with zeros, and keep the scale"
_REPEAT_HEADS = "Repeat the heads of the key and value"

_limit = functools.partial(limit, operators=(_PROMPT, _DECODE, *_FUSED), when="has_scores")
_prompt_limit = functools.partial(_limit, source=_PROMPT_TILING, when="is_classic_prompt")
_decode_limit = functools.partial(_limit, source=_DECODE_TILING, when="is_classic_decode")


class Inference(InferenceParameters):
    prototypes = {
        "aclnnPromptFlashAttentionV3": f"""
            query key value pse mask query_lengths key_lengths {_INT8} {_OPTIONS} out""",
        "aclnnIncreFlashAttentionV4": f"""
            query keys values pse mask key_lengths {_INT8} antiquant antiquant_offset block_table
            key_padding heads scale layout key_heads page_size inner_precise out""",
        "aclnnFusedInferAttentionScoreV2": without(_V3, "query_rope key_rope key_rope_antiquant"),
        "aclnnFusedInferAttentionScoreV3": _V3,
        "aclnnFusedInferAttentionScoreV4": _V4,
        "aclnnFusedInferAttentionScoreV5": _NEWEST,
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        self.is_prompt = self.operator == _PROMPT or (self.operator in _FUSED and self.q.length > 1)
        # Packed sequences, MLA and tree masks have kernels of their own, with other limits.
        self.is_classic = self.has_scores and not (
            self.is_packed or self.query_rope is not None or self.sparse_mode == SparseMode.TREE
        )
        self.is_classic_prompt = self.is_classic and self.is_prompt
        self.is_classic_decode = self.is_classic and not self.is_prompt

    @_limit(BELOW_950, source=_BOTH)
    def head_size(self) -> Faults:
        return at_most("the head size", self.q.head_size, 512, "Use more heads")

    @_limit(BELOW_950, source=_BOTH, when="is_classic")
    def head_count(self) -> Faults:
        heads = self.heads if self.is_prompt else self.k.heads
        return at_most("the number of heads", heads, 256, "Split the heads over two calls")

    @_limit(BELOW_950, source=_BOTH, when="is_classic")
    def group_size(self) -> Faults:
        subject = "the number of query heads for each key head"
        return at_most(subject, self.heads // self.k.heads, 64, _REPEAT_HEADS)

    @_limit(BELOW_950, source=f"{_BOTH}; {_PAGE}")
    def key_heads_are_stated(self) -> Faults:
        is_checked = self.operator != _DECODE or self.layout == "BSH"
        if is_checked and (stated := self.key_heads or self.heads) != self.k.heads:
            yield untileable(
                f"the key has {self.k.heads} heads; num_key_value_heads, which defaults to "
                f"num_heads, must say so, and says {stated}",
                f"Pass num_key_value_heads={self.k.heads}",
            )

    @_limit(BELOW_950, source=_BOTH, when="is_classic")
    def value_head_size(self) -> Faults:
        ours, keys = self.v.head_size, self.k.head_size
        if ours > keys or (ours < keys and not self.is_prompt):
            relation = "may not exceed" if self.is_prompt else "must equal"
            yield untileable(
                f"the value's head size is {ours}; it {relation} the key's, {keys}", _PAD_HEADS
            )

    def _unaligned_heads(self) -> Faults:
        if (size := self.q.head_size) % _ALIGNMENT:
            yield untileable(
                f"the head size is {size}; it must be a multiple of {_ALIGNMENT}", _PAD_HEADS
            )

    @_prompt_limit(BELOW_950, source=_FUSED_TILING, operators=_FUSED)
    def fused_prompt_is_aligned(self) -> Faults:
        """The prompt operator pads its own inputs, and the fused one does not."""
        return self._unaligned_heads()

    @_prompt_limit(BELOW_950)
    def prompt_mode(self) -> Faults:
        if self.sparse_mode > SparseMode.BAND:
            yield untileable(f"the sparse mode is {self.sparse_mode}; it must be from 0 to 4")
        if self.sparse_mode and self.mask is None:
            yield untileable(
                f"there is no atten_mask; sparse mode {self.sparse_mode} needs one",
                "For modes 2 to 4, pass torch.ones(2048, 2048, dtype=torch.bool).triu(1)",
            )

    @_prompt_limit(BELOW_950)
    def prompt_mask(self) -> Faults:
        if self.mask is None:
            return
        columns = self.k.length if self.block_table is None else max(self.key_lengths or [0])
        shape, scores = list(self.mask.shape), [self.q.length, columns]
        covers = len(shape) >= 2 and shape[-2] >= scores[0] and shape[-1] >= scores[1]
        if self.sparse_mode > SparseMode.WHOLE_MASK:
            if any(size != 1 for size in shape[:-2]):
                yield self.not_one_triangle(shape)
        elif not (covers and (len(shape) == 2 or shape[0] in (1, self.q.batch))):
            yield untileable(
                f"the mask has shape {shape}; it must be at least [Sq, Skv], here {scores}, "
                f"with a batch of 1 or {self.q.batch}",
                "Expand it to [B, 1, Sq, Skv]",
            )

    @_prompt_limit(BELOW_950)
    def prompt_band(self) -> Faults:
        return self.empty_band("tokens")

    @_decode_limit(BELOW_950)
    def decode_length(self) -> Faults:
        remedy = "Use npu_prompt_flash_attention for a prompt"
        return at_most("the query's length", self.q.length, 16, remedy)

    @_decode_limit(BELOW_950)
    def decode_mask(self) -> Faults:
        if self.mask is None or self.q.length > 1:
            return
        if self.sparse_mode in (SparseMode.CAUSAL_FROM_BOTTOM_RIGHT, SparseMode.BAND):
            return
        batch, shape = self.q.batch, list(self.mask.shape)
        longest = max((self.key_lengths or [self.k.length])[:batch])
        if shape[:1] != [batch] or shape[-1] < longest:
            yield untileable(
                f"the mask has shape {shape}; for one token, its first size must be the "
                f"batch, {batch}, and its last at least the key's length, {longest}",
                "Expand it to [B, 1, 1, Skv]",
            )

    @_decode_limit(BELOW_950)
    def decode_precision(self) -> Faults:
        if self.inner_precise not in (0, 1):
            yield untileable(f"inner_precise is {self.inner_precise}; for one token it is 0 or 1")

    @_limit(BELOW_950, source=f"{_BOTH}; {_MANUAL}")
    def block_size(self) -> Faults:
        if self.block_table is None:
            return
        size, multiple, most = self.page_size, _ALIGNMENT, 1024
        if self.is_classic:
            multiple = 128 if self.is_prompt else BLOCK_BYTES // min(2, self.key.element_size())
            most = 512
        if size % multiple or size > most:
            yield untileable(
                f"the block size is {size}; here it must be a multiple of {multiple}, up to {most}",
                "Use blocks of 128",
            )

    @_limit(BELOW_950, source=_FUSED_TILING)
    def left_padding(self) -> Faults:
        is_padded = self.query_padding is not None or self.key_padding is not None
        is_scattered = self.is_packed or self.block_table is not None
        if self.is_prompt and is_padded and is_scattered:
            yield untileable("a packed or paged prompt takes no padding size")

    @_limit(BELOW_950, source=_MANUAL)
    def latent_sizes(self) -> Faults:
        if self.query_rope is None:
            return
        size, rope = self.q.head_size, Sizes.of(self.query_rope, self.layout, self.heads).head_size
        if size not in (128, 512) or rope != 64 or (size == 512 and self.k.heads != 1):
            yield untileable(
                f"the key has {self.k.heads} heads of {size}, and a rope part of {rope}; that "
                "part must have 64 features, and the key heads of 128 or one head of 512",
                "Join the rope parts to the query and the key",
            )

    @_limit(ON_310P, source=_BOTH, when="is_classic")
    def sizes_on_310p(self) -> Faults:
        yield from at_most("the batch", self.q.batch, 128 if self.is_prompt else 256)
        yield from at_most("the sequence's length", max(self.q.length, self.k.length), 65536)

    @_prompt_limit(ON_310P)
    def masked_prompt_on_310p(self) -> Faults:
        rows, columns = self.q.length, self.k.length
        if self.mask is not None and (rows != columns or rows % _ALIGNMENT):
            yield untileable(
                f"there are {rows} queries and {columns} keys; with a mask, they must be the same "
                f"multiple of {_ALIGNMENT}",
                "Pad the sequences, and mask the padding",
            )

    @_prompt_limit(ON_310P)
    def no_window_on_310p(self) -> Faults:
        is_ahead_whole = self.next_tokens == 0 or self.next_tokens >= self.k.length
        if self.pre_tokens < self.q.length or not is_ahead_whole:
            yield untileable(
                f"pre_tokens is {self.pre_tokens} and next_tokens is {self.next_tokens}; each must "
                "cover the whole sequence, except that next_tokens may be 0",
                "Put the window in the mask",
            )

    @_decode_limit(ON_310P)
    def decode_is_aligned_on_310p(self) -> Faults:
        return self._unaligned_heads()

    @_decode_limit(ON_310P)
    def shared_heads_on_310p(self) -> Faults:
        group, size = self.heads // self.k.heads, self.q.head_size
        if group > 1 and (self.layout != "BNSD" or size > 128 or group > 32):
            yield untileable(
                f"{group} query heads of size {size} share a key head in layout "
                f"{self.layout}; that needs layout BNSD, at most 32 of them, and a size of at most 128",
                _REPEAT_HEADS,
            )


class Update(Call, of="aclnnAttentionUpdate"):
    lse: list[Tensor]
    parts: list[Tensor]
    wants_lse: int

    def check(self) -> None:
        counts = len(self.lse), len(self.parts)
        require_among("update_type", self.wants_lse, (0, 1))
        require(counts[0] == counts[1] > 0, "there are {} lse for {} outputs".format(*counts))

    @limit(source=manual_page("npu_attention_update"))
    def parts_to_join(self) -> Faults:
        if (count := len(self.parts)) > 16:
            yield untileable(f"there are {count} parts; the limit is 16", "Join them in two steps")
        if (size := self.parts[0].shape[1]) % 8 or size > 512:
            yield untileable(f"the head size is {size}; it must be a multiple of 8, up to 512")
