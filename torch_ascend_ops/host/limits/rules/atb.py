"""ATB's operations. Their kernels already refuse shapes that do not fit one another."""

from __future__ import annotations

from torch import Tensor

from .. import Broken, Chip, rule

_ROOT = "hicann/ascend-transformer-boost: src/ops/ops_infer"
_PAGED = f"{_ROOT}/paged_attention/paged_attention_operation.cpp"
_MANUAL = "Ascend/op-plugin: op_plugin/python/atb/_atb_api_docs.py"
_ON_910B = (Chip.ASCEND910B,)
_MASKS_WITH_SLOPES = (4, 5, 6)


@rule("PagedAttentionOperation", chips=_ON_910B, source=f"{_ROOT}/paged_attention/param.cpp")
def lengths_are_on_the_host(key_lengths_on_device: Tensor | None) -> Broken | None:
    if key_lengths_on_device is not None:
        return Broken(
            "context_lens is on the npu; it must be on the CPU", "Pass context_lens.cpu()"
        )
    return None


@rule("PagedAttentionOperation", chips=_ON_910B, source=_PAGED)
def paged_head_size(key_cache: Tensor, is_nz: bool) -> Broken | None:
    if is_nz or key_cache.dim() != 4:
        return None
    _, block_size, _, size = key_cache.shape
    if size > 576:
        return Broken(f"the head size is {size}; the limit is 576")
    # MLA has a kernel of its own for blocks of 256.
    if size > 256 and block_size > 128 and block_size != 256:
        return Broken(
            f"the block size is {block_size}; with a head size over 256, the limit is 128"
        )
    return None


@rule(
    "SelfAttentionOperation",
    chips=_ON_910B,
    source=f"{_ROOT}/self_attention/self_attention_operation.cpp",
)
def mask_with_slopes(mask: Tensor | None, mask_type: int) -> Broken | None:
    if mask is None or mask_type not in _MASKS_WITH_SLOPES:
        return None
    if mask.shape == (256, 256) or (mask.dim() == 3 and mask.shape[2] == 128):
        return None
    return Broken(
        f"the mask has shape {list(mask.shape)}; with slopes it is [256, 256] or [N, S, 128]"
    )


@rule("AtbMLAPreprocess", chips=_ON_910B, source=_MANUAL)
def preprocessed_tokens(x: Tensor) -> Broken | None:
    if len(x) > 1024:
        return Broken(f"there are {len(x)} tokens; the limit is 1024", "Split the batch")
    return None


@rule("AtbFusedAddTopkDiv", chips=_ON_910B, source=_MANUAL)
def experts_in_a_group(x: Tensor, groups: int) -> Broken | None:
    if (count := x.shape[1] // groups) > 32:
        return Broken(f"a group has {count} experts; the limit is 32", "Use more groups")
    return None
