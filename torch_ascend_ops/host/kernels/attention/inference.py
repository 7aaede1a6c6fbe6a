"""Attention for inference: over a prompt, over one new token, or either; and merging its parts."""

from torch import Tensor

from ...math.attention import merged
from .. import Out, kernel, require, store
from .._phases import versions
from ._inference_call import InferenceCall

_INT8 = "dequant1 quant1 dequant2 quant2 quant_offset2"
_OPTIONS = "heads scale pre_tokens next_tokens layout key_heads sparse_mode inner_precise"
_FUSED_INPUTS = f"""
    query keys values pse mask query_lengths key_lengths {_INT8} antiquant antiquant_offset
    block_table query_padding key_padding key_antiquant key_offset value_antiquant value_offset
    key_prefix value_prefix prefix_length"""
_ROPE = "query_rope key_rope key_rope_antiquant"
_FUSED_OPTIONS = f"""
    {_OPTIONS} block_size antiquant_mode wants_lse key_antiquant_mode value_antiquant_mode"""

versions(
    __name__,
    InferenceCall,
    InferenceCall.run,
    aclnnPromptFlashAttentionV3=f"""
        query key value pse mask query_lengths key_lengths {_INT8} {_OPTIONS} out""",
    aclnnIncreFlashAttentionV4=f"""
        query keys values pse mask key_lengths {_INT8} antiquant antiquant_offset block_table
        key_padding heads scale layout key_heads block_size inner_precise out""",
    aclnnFusedInferAttentionScoreV2=f"{_FUSED_INPUTS} {_FUSED_OPTIONS} out lse",
    aclnnFusedInferAttentionScoreV3=f"{_FUSED_INPUTS} {_ROPE} {_FUSED_OPTIONS} out lse",
    aclnnFusedInferAttentionScoreV4=f"""
        {_FUSED_INPUTS} {_ROPE} query_dequant sink {_FUSED_OPTIONS} query_quant_mode out lse""",
    aclnnFusedInferAttentionScoreV5=f"""
        {_FUSED_INPUTS} {_ROPE} query_dequant sink query_start key_start {_FUSED_OPTIONS}
        query_quant_mode pse_type out lse""",
)


@kernel()
def aclnnAttentionUpdate(
    lse: list[Tensor], parts: list[Tensor], wants_lse: int, out: Out, whole_lse: Out | None
) -> None:
    """Joins the results of attending to parts of the keys."""
    require(wants_lse in (0, 1), f"update_type is {wants_lse}, not 0 or 1")
    require(len(lse) == len(parts), f"there are {len(lse)} lse for {len(parts)} outputs")
    joined, whole = merged(parts, lse)
    store(out, joined)
    if wants_lse and whole_lse is not None:
        store(whole_lse, whole)
