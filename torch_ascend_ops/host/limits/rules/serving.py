"""The steps around attention in inference: rope, the fused writes to a cache, and merging parts."""

from __future__ import annotations

from torch import Tensor

from .. import Broken, Chip, rule
from ._common import BELOW_950, ON_910B, untileable

_ROOT = "hicann/ops-transformer: posembedding"
_MANUAL = "Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-"
_APPLY = "aclnnApplyRotaryPosEmb", "aclnnApplyRotaryPosEmbV2"
_KV = "aclnnKvRmsNormRopeCache", "aclnnKvRmsNormRopeCacheV2"
_KV_README = f"{_ROOT}/kv_rms_norm_rope_cache/README.md"

_BSND, _TND = 1, 4
_BLOCK_BYTES = 32


@rule(
    "aclnnInterleaveRope",
    chips=ON_910B,
    source=f"{_ROOT}/interleave_rope/op_host/interleave_rope_tiling.cpp",
)
def interleave_shapes(x: Tensor, cos: Tensor, sin: Tensor) -> Broken | None:
    batch, _, length, size = x.shape
    taken = (batch, 1, length, 64), (batch, 1, 1, 64)
    if size == 64 and cos.shape == sin.shape and cos.shape in taken:
        return None
    return untileable(
        f"x has shape {list(x.shape)} and cos {list(cos.shape)}; x must be [B, N, S, 64], and cos "
        "and sin [B, 1, S or 1, 64]",
        "Expand cos and sin over the batch",
    )


@rule(*_APPLY, chips=BELOW_950, source=f"{_MANUAL}apply_rotary_pos_emb.md")
def applied_in_one_way(layout: int, mode: str | None = None) -> Broken | None:
    if layout in (_BSND, _TND) and mode in (None, "half"):
        return None
    return untileable("the layout must be BSND or TND, and the rotary mode half")


@rule(*_APPLY, chips=BELOW_950, source=f"{_MANUAL}apply_rotary_pos_emb.md")
def applied_shapes(query: Tensor, cos: Tensor, layout: int) -> Broken | None:
    if (size := query.shape[-1]) not in (64, 128):
        return untileable(f"the head size is {size}; it must be 64 or 128", "Use npu_rotary_mul")
    if layout in (_BSND, _TND) and cos.shape[:-2] != query.shape[:-2]:
        return untileable(
            f"cos has shape {list(cos.shape)}; it needs a row for each token of {list(query.shape)}",
            "Expand cos and sin over the batch",
        )
    return None


@rule(
    "aclnnRopeWithSinCosCache",
    "aclnnRopeWithSinCosCacheV2",
    chips=ON_910B,
    source=f"{_MANUAL}npu_mrope.md",
)
def mrope_is_aligned(table: Tensor, head_size: int) -> Broken | None:
    multiple = 2 * _BLOCK_BYTES // table.element_size()
    if head_size % multiple or table.shape[1] % multiple:
        return untileable(
            f"{table.shape[1]} of a head's {head_size} features are turned; for {table.dtype}, both "
            f"must be multiples of {multiple}",
            "Use npu_rotary_mul",
        )
    return None


@rule(*_KV, source=_KV_README)
def blocks_are_aligned(
    key_cache: Tensor, value_cache: Tensor, cache_mode: str | None
) -> Broken | None:
    multiple = _BLOCK_BYTES // min(key_cache.element_size(), value_cache.element_size())
    if cache_mode not in (None, "Norm") and (size := key_cache.shape[1]) % multiple:
        return untileable(f"the block size is {size}; it must be a multiple of {multiple}")
    return None


@rule(_KV[0], source=_KV_README)
def one_latent(
    kv: Tensor,
    key_scale: Tensor | None,
    value_scale: Tensor | None,
    cache_mode: str | None,
    chip: Chip,
) -> Broken | None:
    if kv.shape[1] != 1:
        return untileable(f"kv has {kv.shape[1]} heads; without v it has one")
    is_quantised = key_scale is not None or value_scale is not None
    if is_quantised and cache_mode in (None, "Norm") and chip in ON_910B:
        return untileable("a cache of mode Norm cannot be quantised", "Use a paged cache")
    return None


@rule(
    "aclnnMlaPrologV2WeightNz", "aclnnMlaPrologV3WeightNz", source=f"{_MANUAL}npu_mla_prolog_v3.md"
)
def latent_sizes(key_up: Tensor, cos: Tensor) -> Broken | None:
    sizes = key_up.shape[1], key_up.shape[2], cos.shape[-1]
    if sizes in ((128, 512, 64), (192, 512, 64)):
        return None
    return untileable(
        f"the sizes of a head, the latent and the rope part are {list(sizes)}; they must be "
        "128 or 192, 512 and 64"
    )


@rule("aclnnAttentionUpdate", source=f"{_MANUAL}npu_attention_update.md")
def parts_to_join(parts: list[Tensor]) -> Broken | None:
    if len(parts) > 16:
        return untileable(
            f"there are {len(parts)} parts; the limit is 16", "Join them in two steps"
        )
    if (size := parts[0].shape[1]) % 8 or size > 512:
        return untileable(f"the head size is {size}; it must be a multiple of 8, up to 512")
    return None
