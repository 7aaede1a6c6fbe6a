"""Sizes to which the fused norms, sparse attention and their kin are tied, as one table."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence
from typing import Any

from .. import Broken, Chip, Status, rule

_910B, _950, _310P = ((chip,) for chip in Chip)
_NN, _TRANSFORMER = "hicann/ops-nn: ", "hicann/ops-transformer: attention/"
_PLUGIN = "Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-npu_{}.md"


def _up_to(most: int, step: int = 1) -> range:
    return range(step, most + 1, step)


def _words(allowed: Sequence[int]) -> str:
    if not isinstance(allowed, range):
        return " or ".join(map(str, allowed))
    kind = f"a multiple of {allowed.step}, " if allowed.step > 1 else ""
    return f"{kind}from {allowed[0]} to {allowed[-1]}"


def _limits(
    operators: str,
    source: str,
    *limits: tuple[str, Callable[..., int | None], Sequence[int]],
    chips: Collection[Chip] = tuple(Chip),
) -> None:
    """Each limit is what it is called, its measure, and the values allowed. None is no limit."""

    @rule(*(f"aclnn{name}" for name in operators.split()), chips=chips, source=source)
    def fused_sizes(**named: Any) -> Broken | None:
        for subject, measure, allowed in limits:
            value = measure(*(named[name] for name in inspect.signature(measure).parameters))
            if value is not None and value not in allowed:
                fault = f"{subject} is {value}; it must be {_words(allowed)}"
                return Broken(fault, status=Status.TILING_ERROR)
        return None


_limits(
    "GeluMul",
    f"{_NN}activation/gelu_mul/op_host/gelu_mul_tiling.cpp",
    ("the last size", lambda x: x.shape[-1], _up_to(1024)),
    ("the number of rows", lambda x: x.shape[:-1].numel() or None, _up_to(200_000)),
    chips=_910B,
)
for _chips, _most in ((_910B, 4096), (_950, 8192)):
    _limits(
        "ScaledMaskedSoftmax ScaledMaskedSoftmaxBackward",
        f"{_NN}vfusion/scaled_masked_softmax_v2/op_host/op_api/aclnn_scaled_masked_softmax.cpp",
        ("the last size", lambda mask: mask.shape[-1], _up_to(_most)),
        chips=_chips,
    )
_limits(
    "MaskedSoftmaxWithRelPosBias",
    f"{_NN}norm/masked_softmax_with_rel_pos_bias/docs/aclnnMaskedSoftmaxWithRelPosBias.md",
    ("a row's bytes beyond a multiple of 32", lambda x: x.shape[-1] * x.element_size() % 32, [0]),
    chips=_310P,
)
_limits(
    "GroupNormSwishGrad",
    f"{_NN}norm/group_norm_swish_grad/docs/aclnnGroupNormSwishGrad.md",
    ("a group's number of channels", lambda x, groups: x.shape[1] // groups, _up_to(4000)),
    chips=_910B,
)
_limits(
    "FusedLinearCrossEntropyLossGrad",
    f"{_NN}matmul/fused_linear_cross_entropy_loss_grad/docs/aclnnFusedLinearCrossEntropyLossGrad.md",
    ("the number of words", lambda weight: len(weight), range(128, 2**31)),
)
_limits(
    "AddLora",
    "hicann/ops-math: math/add_lora/docs/aclnnAddLora.md",
    ("the rank", lambda up: up.shape[3], _up_to(128, 16)),
    ("the number of columns", lambda up: up.shape[2], _up_to(131_072, 16)),
)
_limits(
    "HansEncode",
    "hicann/ops-math: math/hans_encode/docs/aclnnHansEncode.md",
    ("the number of elements", lambda x: x.numel(), range(32_768, 2**40 + 1, 64)),
    ("the number of fixed bytes", lambda fixed: fixed.nbytes, range(512, 2**40 + 1)),
)
_limits(
    "NsaCompress",
    f"{_TRANSFORMER}nsa_compress/docs/aclnnNsaCompress.md",
    ("the block size", lambda size: size, _up_to(128, 16)),
    ("the stride", lambda stride: stride, _up_to(128, 16)),
    ("the head size", lambda x: x.shape[-1], _up_to(256, 16)),
    ("the number of heads", lambda x: x.shape[-2], _up_to(128)),
)
_limits(
    "NsaCompressWithCache",
    f"{_TRANSFORMER}nsa_compress_with_cache/docs/aclnnNsaCompressWithCache.md",
    ("the block size", lambda size: size, _up_to(64, 16)),
    ("the stride", lambda stride: stride, _up_to(64, 16)),
    ("the head size", lambda x: x.shape[-1], _up_to(256, 16)),
)
_limits(
    "NsaCompressAttention NsaCompressAttentionInfer",
    f"{_TRANSFORMER}nsa_compress_attention/docs/aclnnNsaCompressAttention.md",
    ("the compression's block size", lambda size: size, _up_to(128, 16)),
    ("the stride", lambda stride: stride, _up_to(64, 16)),
    ("the selection's block size", lambda block_size: block_size, _up_to(128, 16)),
)
_limits(
    "NsaSelectedAttention NsaSelectedAttentionInfer",
    f"{_TRANSFORMER}nsa_selected_attention/docs/aclnnNsaSelectedAttention.md",
    ("the block size", lambda block_size: block_size, _up_to(128, 16)),
)
_limits(
    "NsaSelectedAttention",
    f"{_TRANSFORMER}nsa_selected_attention/docs/aclnnNsaSelectedAttention.md",
    ("the key's head size", lambda key: key.shape[-1], [192]),
    ("the value's head size", lambda value: value.shape[-1], [128]),
)
_limits(
    "MhcPreV2 MhcSinkhorn",
    _PLUGIN.format("mhc_pre"),
    ("the number of streams", lambda x: x.shape[-2], [4, 6, 8]),
)
_limits(
    "MhcSinkhorn",
    _PLUGIN.format("mhc_sinkhorn"),
    ("the number of iterations", lambda iterations: iterations, _up_to(100)),
)
for _name, _page, _heads, _size in (
    ("RecurrentGatedDeltaRule", "recurrent_gated_delta_rule", 256, 512),
    ("ChunkGatedDeltaRule", "chunk_gated_delta_rule", 64, 128),
):
    _limits(
        _name,
        _PLUGIN.format(_page),
        ("the number of heads", lambda value: value.shape[1], _up_to(_heads)),
        ("the head size", lambda key, value: max(key.shape[2], value.shape[2]), _up_to(_size)),
    )
_limits(
    "MaskedCausalConv1d MaskedCausalConv1dBackward FusedCausalConv1d InplaceFusedCausalConv1d",
    _PLUGIN.format("fused_causal_conv1d"),
    ("the number of taps", lambda weight: len(weight), [3]),
)
_limits(
    "FusedCausalConv1d InplaceFusedCausalConv1d",
    _PLUGIN.format("fused_causal_conv1d"),
    ("the number of features", lambda x: x.shape[-1], range(64, 16_385, 16)),
)
_limits(
    "LightningIndexer QuantLightningIndexer LightningIndexerGrad DenseLightningIndexerSoftmaxLse "
    "DenseLightningIndexerGradKLLoss SparseLightningIndexerGradKLLoss "
    "SparseLightningIndexerGradKLLossV2",
    _PLUGIN.format("lightning_indexer"),
    ("the indexer's head size", lambda query: query.shape[-1], [128]),
    ("the indexer's number of heads", lambda query: query.shape[-2], _up_to(64)),
)
_limits(
    "LightningIndexer QuantLightningIndexer SparseFlashAttention SparseFlashAttentionV2 "
    "KvQuantSparseFlashAttention",
    _PLUGIN.format("sparse_flash_attention"),
    ("the page size", lambda key, table: None if table is None else key.shape[1], _up_to(1024, 16)),
    ("the number of key heads", lambda key: key.shape[-2], [1]),
)
_limits(
    "SparseFlashAttention SparseFlashAttentionV2",
    _PLUGIN.format("sparse_flash_attention"),
    ("the head size", lambda query: query.shape[-1], [512]),
    ("the rope's size", lambda key_rope: None if key_rope is None else key_rope.shape[-1], [64]),
)
for _chips, _sizes in ((_910B, [2**power for power in range(8)]), (_950, [1])):
    _limits(
        "SparseFlashAttention SparseFlashAttentionV2 KvQuantSparseFlashAttention",
        _PLUGIN.format("sparse_flash_attention"),
        ("the sparse block size", lambda block_size: block_size, _sizes),
        chips=_chips,
    )
_limits(
    "BlockSparseAttention",
    _PLUGIN.format("block_sparse_attention"),
    ("the head size", lambda query: query.shape[-1], [64, 128]),
    ("a block's keys beyond a multiple of 128", lambda block_shape: block_shape[1] % 128, [0]),
    chips=_910B,
)
_limits(
    "FusedFloydAttention FusedFloydAttentionGrad",
    _PLUGIN.format("fused_floyd_attention"),
    ("N", lambda query: query.shape[2], _up_to(2**20, 16)),
    ("M", lambda query: query.shape[3], _up_to(2**20, 128)),
    ("K", lambda key1: key1.shape[3], _up_to(2**20, 128)),
    ("the head size", lambda query: query.shape[4], [32, 64, 128]),
)
_limits(
    "RingAttentionUpdateV2",
    f"{_TRANSFORMER}ring_attention_update/docs/aclnnRingAttentionUpdateV2.md",
    (
        "the head size",
        lambda first, layout: first.shape[2] if layout == "TND" else None,
        _up_to(768, 64),
    ),
    chips=_910B,
)
