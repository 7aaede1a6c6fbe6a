"""The operators behind npu_fusion_attention and scaled_dot_product_attention, and their limits."""

import itertools

from torch import Tensor

from ...checks import at_most, untileable
from .. import ABOVE_310P, ON_910B, Broken, Faults, Maybe, Out, Status, limit, manual_page
from .terms import PAGE, SparseMode, require_gradients
from .training_parameters import ALIBI_ROWS, PseType, Training

_QKV = "query key value"
_QKV_WITH_ROPE = "query query_rope key key_rope value"
_SCALES = "query_scale key_scale value_scale"
_MASKS = "pse drop_mask padding_mask mask"
_ENDS = "query_ends key_ends"
_STARTS = "query_start key_start"
_SIZES = "scale keep_prob pre_tokens next_tokens heads layout"
_OPTIONS = f"{_SIZES} inner_precise sparse_mode"
_QUANTISED_OPTIONS = "weight_scale scale pre_tokens next_tokens heads layout sparse_mode"
_RESULTS = "row_max row_sum softmax out"
_SAVED = f"grad {_MASKS} {_RESULTS}"
_GRADIENTS = "d_query d_key d_value d_pse"
_GRADIENTS_WITH_ROPE = "d_query d_query_rope d_key d_key_rope d_value d_pse"

_BATCHED = [f"aclnnFlashAttentionScore{version}" for version in ("", "V2", "V3")]
_PACKED = [f"aclnnFlashAttentionVarLenScore{version}" for version in ("", "V2", "V3", "V4", "V5")]
_FORWARD = *_BATCHED, *_PACKED, "aclnnFlashAttentionScoreV4"

_HOST = "hicann/ops-transformer: attention/flash_attention_score/op_host"
_TILING = f"{_HOST}/flash_attention_score_tiling_general.cpp"
# The source for Ascend950 is not published.
_MANUAL = f"for Ascend950, {manual_page('npu_fusion_attention')}"
_API = f"{_HOST}/op_api/aclnn_flash_attention_score.cpp; {_MANUAL}"


class Forward(Training):
    prototypes = {
        "aclnnFlashAttentionScore": f"{_QKV} {_MASKS} prefix {_OPTIONS} {_RESULTS}",
        "aclnnFlashAttentionScoreV2": f"{_QKV} {_MASKS} prefix {_STARTS} {_OPTIONS} pse_type {_RESULTS}",
        "aclnnFlashAttentionScoreV3": f"""
            {_QKV} {_MASKS} sink prefix {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
        # On Ascend950, this one serves every layout.
        "aclnnFlashAttentionScoreV4": f"""
            {_QKV} {_MASKS} query_rope key_rope {_SCALES} sink prefix {_ENDS} {_STARTS} {_OPTIONS}
            out_dtype pse_type statistics_layout seed offset {_RESULTS}""",
        "aclnnFlashAttentionVarLenScore": f"{_QKV} {_MASKS} prefix {_ENDS} {_OPTIONS} {_RESULTS}",
        "aclnnFlashAttentionVarLenScoreV2": f"""
            {_QKV} {_MASKS} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
        "aclnnFlashAttentionVarLenScoreV3": f"""
            {_QKV_WITH_ROPE} {_MASKS} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
        "aclnnFlashAttentionVarLenScoreV4": f"""
            {_QKV} {_MASKS} prefix {_ENDS} {_OPTIONS} statistics_layout {_RESULTS}""",
        "aclnnFlashAttentionVarLenScoreV5": f"""
            {_QKV_WITH_ROPE} {_MASKS} sink prefix {_ENDS} {_STARTS} {_OPTIONS}
            pse_type statistics_layout {_RESULTS}""",
        "aclnnQuantFlashAttentionScore": f"{_QKV} mask {_SCALES} {_QUANTISED_OPTIONS} {_RESULTS}",
    }

    row_max: Out
    row_sum: Out
    # CANN reserves it.
    softmax: Out | None
    out: Out

    @limit(ABOVE_310P, source=_API, operators=_FORWARD)
    def head_size(self) -> Faults:
        remedy = (
            "Use more heads, or scaled_dot_product_attention, which composes this case from matmuls"
        )
        if self.query.numel():
            yield from at_most("the head size", self.q.head_size, 768, remedy, Status.PARAM_INVALID)

    @limit(ABOVE_310P, source=PAGE, operators=[*_BATCHED, "aclnnFlashAttentionScoreV4"])
    def counts(self) -> Faults:
        if self.query.numel() and not self.is_packed:
            yield from at_most("the number of heads", self.heads, 256, "Split the call")
            yield from at_most("the batch", self.q.batch, 2 * 2**20, "Split the call")
            yield from at_most("the query's length", self.q.length, 2**20, "Split the call")
            yield from at_most("the key's length", self.k.length, 2**20, "Split the call")

    @limit(ABOVE_310P, source=_API, operators=_FORWARD)
    def value_head_size(self) -> Faults:
        ours, queries = self.v.head_size, self.q.head_size
        if self.query.numel() and ours > queries:
            yield Broken(
                f"the value's head size is {ours}; it may not exceed the query's, {queries}",
                "Pad the query and key with zeros, and keep the scale",
            )

    @limit(ABOVE_310P, source=f"{_TILING}; {_MANUAL}", operators=_FORWARD)
    def mask_shape(self) -> Faults:
        if self.mask is None or not (self.mask.dim() and self.has_scores):
            return
        batch, scores = self.q.batch, [self.q.length, self.k.length]
        shape, taken = list(self.mask.shape), []
        if self.is_packed:
            lengths = list(zip(*(at.shape for at in self.sequences), strict=True))
            batch, scores = len(self.sequences), [*map(max, lengths)]
            taken.append([*map(sum, lengths)])
        whole = [batch, self.heads, *scores]
        if shape in (*taken, scores, [1, 1, *scores], [batch, 1, *scores], whole):
            return
        if not self.has_band:
            yield untileable(
                f"the mask has shape {shape}; a dense mask is [B, N, Sq, Skv], [B, 1, Sq, Skv], "
                f"[1, 1, Sq, Skv] or [Sq, Skv], and [B, N, Sq, Skv] is {whole}",
                "Expand the mask to one of those shapes",
            )
        elif len(shape) != 2:
            yield self.not_one_triangle(shape)

    @limit(ON_910B, source=_TILING, operators=_BATCHED)
    def bias_shape(self) -> Faults:
        pse, (batch, heads, rows, _), columns = self.pse, self.q, self.k.length
        if pse is None or self.pse_type >= PseType.SLOPES or not (pse.dim() and self.has_scores):
            return
        shapes = itertools.product((batch, 1), [heads], (rows, 1, ALIBI_ROWS), [columns])
        if list(pse.shape) not in map(list, shapes):
            yield untileable(
                f"pse has shape {list(pse.shape)}; it must be [B or 1, N, Sq or 1, Skv], "
                f"and [B, N, Sq, Skv] is {[batch, heads, rows, columns]}",
                "Expand it to that shape",
            )

    @limit(ON_910B, source=_TILING, operators=_BATCHED, when="has_scores")
    def band(self) -> Faults:
        return self.empty_band("tockens")

    @limit(ON_910B, source=_TILING, operators=_BATCHED)
    def prefix_mask_has_a_batch(self) -> Faults:
        mask, prefix, q, k = self.mask, self.prefix, self.q, self.k
        if mask is None or not prefix or self.sparse_mode != SparseMode.PREFIX:
            return
        # CANN ignores a prefix that does not fit.
        fits = all(max(0, k.length - q.length) <= length <= k.length for length in prefix)
        if fits and len(prefix) == q.batch > 1 and (mask.dim() != 4 or len(mask) == 1):
            yield untileable(
                f"the mask has shape {list(mask.shape)}; with a prefix, it needs a batch of {q.batch}",
                "Expand it to [B, 1, Sq, Skv]",
            )

    @limit(ON_910B, source=_TILING, operators=_PACKED)
    def packed_band(self) -> Faults:
        mode, before, after = self.sparse_mode, self.pre_tokens, self.next_tokens
        if self.mask is None or mode not in (SparseMode.DEFAULT, SparseMode.BAND):
            return
        name, tokens = ("pre", before) if mode else ("next", after)
        if tokens < 0 or before + after < 0:
            yield untileable(
                f"pre_tockens is {before} and next_tockens is {after}; with layout TND and "
                f"sparse mode {mode}, neither {name}_tockens nor their sum may be negative"
            )

    @limit(ON_910B, source=_TILING, operators=_PACKED)
    def packed_queries_see_a_key(self) -> Faults:
        mode, causal = self.sparse_mode, SparseMode.CAUSAL_FROM_BOTTOM_RIGHT
        # By how much a sequence's queries may outnumber its keys.
        spare = {SparseMode.DEFAULT: self.pre_tokens, causal: 0, SparseMode.BAND: self.next_tokens}
        if self.mask is None or mode not in spare or not self.is_packed:
            return
        for rows, columns in (at.shape for at in self.sequences):
            if (mode == causal or (rows and columns)) and rows > columns + spare[SparseMode(mode)]:
                yield untileable(
                    f"a sequence has {rows} queries and {columns} keys; with layout TND and sparse "
                    f"mode {mode}, every query must see a key"
                )


class Backward(Training):
    """It repeats its forward call's sizes, so it has few limits of its own."""

    prototypes = {
        "aclnnFlashAttentionScoreGrad": f"{_QKV} {_SAVED} prefix {_OPTIONS} {_GRADIENTS}",
        "aclnnFlashAttentionScoreGradV2": f"""
            {_QKV} {_SAVED} prefix {_STARTS} {_OPTIONS} pse_type {_GRADIENTS}""",
        "aclnnFlashAttentionScoreGradV3": f"""
            {_QKV} {_SAVED} sink prefix {_STARTS} {_OPTIONS} pse_type {_GRADIENTS} d_sink""",
        "aclnnFlashAttentionScoreGradV4": f"""
            {_QKV} {_SAVED} sink query_rope key_rope {_SCALES} grad_scale out_scale
            prefix {_ENDS} {_STARTS} {_SIZES} statistics_layout inner_precise sparse_mode
            pse_type seed offset out_dtype
            d_query d_key d_value d_query_rope d_key_rope d_pse d_sink""",
        "aclnnFlashAttentionUnpaddingScoreGrad": f"""
            {_QKV} {_SAVED} prefix {_ENDS} {_OPTIONS} {_GRADIENTS}""",
        "aclnnFlashAttentionUnpaddingScoreGradV2": f"""
            {_QKV} {_SAVED} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_GRADIENTS}""",
        "aclnnFlashAttentionUnpaddingScoreGradV3": f"""
            {_QKV_WITH_ROPE} {_SAVED} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type
            {_GRADIENTS_WITH_ROPE}""",
        "aclnnFlashAttentionUnpaddingScoreGradV4": f"""
            {_QKV} {_SAVED} prefix {_ENDS} {_OPTIONS} {_GRADIENTS} statistics_layout""",
        "aclnnFlashAttentionUnpaddingScoreGradV5": f"""
            {_QKV_WITH_ROPE} {_SAVED} sink prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type
            statistics_layout {_GRADIENTS_WITH_ROPE} d_sink""",
        "aclnnQuantFlashAttentionScoreGrad": f"""
            {_QKV} grad mask row_max row_sum out {_SCALES} grad_scale d_score_scale
            {_QUANTISED_OPTIONS} out_dtype d_query d_key d_value""",
    }

    grad: Tensor
    row_max: Tensor
    row_sum: Tensor
    softmax: Maybe = None
    grad_scale: Maybe = None
    out_scale: Maybe = None
    # Like weight_scale, it only keeps a product in float8's range.
    d_score_scale: Maybe = None
    d_query: Out
    d_key: Out
    d_value: Out
    d_query_rope: Out | None = None
    d_key_rope: Out | None = None
    d_pse: Out | None = None
    d_sink: Out | None = None

    def check(self) -> None:
        super().check()
        pairs = (self.grad, self.out), (self.d_query, self.query), (self.d_key, self.key)
        require_gradients(*pairs, (self.d_value, self.value))

    @limit(
        ABOVE_310P,
        source="hicann/ops-transformer: attention/flash_attention_score_grad/op_host/arch22/"
        "flash_attention_score_grad_tiling_s1s2_bn2gs1s2.cpp, and "
        "arch35/flash_attention_score_grad_tiling_common_regbase.cpp",
        operators=[f"aclnnFlashAttentionScoreGrad{version}" for version in ("", "V2", "V3", "V4")],
    )
    def gradient_bias_shape(self) -> Faults:
        pse, q = self.pse, self.q
        if pse is None or pse.dim() != 4 or self.is_packed or not self.query.numel():
            return
        if pse.shape[0] == pse.shape[2] == 1 and q.batch > 1 and q.length > 1:
            yield untileable(
                f"pse has shape {list(pse.shape)}; for the gradient, it must be [B, N, Sq, Skv], "
                f"[B, N, 1, Skv] or [1, N, Sq, Skv], and B is {q.batch}",
                "Expand it over the batch",
            )
