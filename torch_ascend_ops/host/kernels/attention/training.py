"""The operators behind npu_fusion_attention and scaled_dot_product_attention.

They differ only in their prototypes, whose names are the fields of the two kinds of call.
"""

from .._phases import versions
from ._attention_call import BackwardCall, ForwardCall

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

versions(
    __name__,
    ForwardCall,
    ForwardCall.run,
    "aclnnFlashAttentionScore",
    aclnnFlashAttentionScore=f"{_QKV} {_MASKS} prefix {_OPTIONS} {_RESULTS}",
    aclnnFlashAttentionScoreV2=f"{_QKV} {_MASKS} prefix {_STARTS} {_OPTIONS} pse_type {_RESULTS}",
    aclnnFlashAttentionScoreV3=f"""
        {_QKV} {_MASKS} sink prefix {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
    # On Ascend950, this one serves every layout.
    aclnnFlashAttentionScoreV4=f"""
        {_QKV} {_MASKS} query_rope key_rope {_SCALES} sink prefix {_ENDS} {_STARTS} {_OPTIONS}
        out_dtype pse_type statistics_layout seed offset {_RESULTS}""",
    aclnnFlashAttentionVarLenScore=f"{_QKV} {_MASKS} prefix {_ENDS} {_OPTIONS} {_RESULTS}",
    aclnnFlashAttentionVarLenScoreV2=f"""
        {_QKV} {_MASKS} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
    aclnnFlashAttentionVarLenScoreV3=f"""
        {_QKV_WITH_ROPE} {_MASKS} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_RESULTS}""",
    aclnnFlashAttentionVarLenScoreV4=f"""
        {_QKV} {_MASKS} prefix {_ENDS} {_OPTIONS} statistics_layout {_RESULTS}""",
    aclnnFlashAttentionVarLenScoreV5=f"""
        {_QKV_WITH_ROPE} {_MASKS} sink prefix {_ENDS} {_STARTS} {_OPTIONS}
        pse_type statistics_layout {_RESULTS}""",
    aclnnQuantFlashAttentionScore=f"{_QKV} mask {_SCALES} {_QUANTISED_OPTIONS} {_RESULTS}",
)

_SAVED = f"grad {_MASKS} {_RESULTS}"
_GRADIENTS = "d_query d_key d_value d_pse"
_GRADIENTS_WITH_ROPE = "d_query d_query_rope d_key d_key_rope d_value d_pse"

versions(
    __name__,
    BackwardCall,
    BackwardCall.run,
    aclnnFlashAttentionScoreGrad=f"{_QKV} {_SAVED} prefix {_OPTIONS} {_GRADIENTS}",
    aclnnFlashAttentionScoreGradV2=f"""
        {_QKV} {_SAVED} prefix {_STARTS} {_OPTIONS} pse_type {_GRADIENTS}""",
    aclnnFlashAttentionScoreGradV3=f"""
        {_QKV} {_SAVED} sink prefix {_STARTS} {_OPTIONS} pse_type {_GRADIENTS} d_sink""",
    aclnnFlashAttentionScoreGradV4=f"""
        {_QKV} {_SAVED} sink query_rope key_rope {_SCALES} grad_scale out_scale
        prefix {_ENDS} {_STARTS} {_SIZES} statistics_layout inner_precise sparse_mode
        pse_type seed offset out_dtype
        d_query d_key d_value d_query_rope d_key_rope d_pse d_sink""",
    aclnnFlashAttentionUnpaddingScoreGrad=f"""
        {_QKV} {_SAVED} prefix {_ENDS} {_OPTIONS} {_GRADIENTS}""",
    aclnnFlashAttentionUnpaddingScoreGradV2=f"""
        {_QKV} {_SAVED} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type {_GRADIENTS}""",
    aclnnFlashAttentionUnpaddingScoreGradV3=f"""
        {_QKV_WITH_ROPE} {_SAVED} prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type
        {_GRADIENTS_WITH_ROPE}""",
    aclnnFlashAttentionUnpaddingScoreGradV4=f"""
        {_QKV} {_SAVED} prefix {_ENDS} {_OPTIONS} {_GRADIENTS} statistics_layout""",
    aclnnFlashAttentionUnpaddingScoreGradV5=f"""
        {_QKV_WITH_ROPE} {_SAVED} sink prefix {_ENDS} {_STARTS} {_OPTIONS} pse_type
        statistics_layout {_GRADIENTS_WITH_ROPE} d_sink""",
    aclnnQuantFlashAttentionScoreGrad=f"""
        {_QKV} grad mask row_max row_sum out {_SCALES} grad_scale d_score_scale
        {_QUANTISED_OPTIONS} out_dtype d_query d_key d_value""",
)
