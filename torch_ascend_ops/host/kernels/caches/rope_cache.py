"""Fused steps that normalise a layer's keys, turn them, quantise them and store them in its cache."""

import torch
from torch import Tensor

from ...math import paging
from ...math.cache_scales import for_cache
from ...math.rope import Pairing, rotate, rotate_start
from .. import Ints, Maybe, Out, require, store, wide
from .._phases import Phases, phased

_CACHE_MODES = ("Norm", "PA", "PA_BNSD", "PA_NZ", "PA_BLK_BNSD", "PA_BLK_NZ")


def rms_norm(x: Tensor, gamma: Tensor, epsilon: float) -> Tensor:
    return torch.rms_norm(wide(x), gamma.shape, wide(gamma), epsilon)


def _check_cache(name: str, pages: Tensor, features: int, dtype: torch.dtype, scale: Maybe) -> None:
    require(
        paging.features(pages) == features,
        f"a slot of {name} has {paging.features(pages)} features, not {features}",
    )
    require(
        pages.dtype == dtype if scale is None else pages.element_size() == 1,
        f"{name} is {pages.dtype}; it must be {dtype} without a scale, and of 8 bits with one",
    )


def _as_pages(cache: Tensor, mode: str) -> Tensor:
    if mode == "Norm":
        return paging.slots_inside(cache)
    return paging.nz_in_disguise(cache) if mode.endswith("NZ") else cache


def _slots(index: Tensor, mode: str, batch: int, length: int, block_size: int) -> Tensor:
    if mode == "Norm":
        require(
            not (index >= block_size).any(), f"an index is past the cache's length, {block_size}"
        )
        return torch.where(index < 0, -1, index + block_size * torch.arange(batch)[:, None])
    if "BLK" in mode:
        return paging.slots_in_blocks(index.flatten() // block_size, [length] * batch, block_size)
    return index


@phased
def aclnnKvRmsNormRopeCacheV2(
    kv: Tensor,
    gamma: Tensor,
    cos: Tensor,
    sin: Tensor,
    index: Tensor,
    key_cache: Out,
    value_cache: Out,
    key_scale: Maybe,
    value_scale: Maybe,
    key_offset: Maybe,
    value_offset: Maybe,
    value: Maybe,
    epsilon: float,
    cache_mode: str | None,
    wants_outputs: bool,
    key_out: Out | None,
    value_out: Out | None,
) -> Phases:
    """Without `value`, kv is MLA's latent and then its rope part. With it, kv is the key."""
    mode = cache_mode or "Norm"
    require(mode in _CACHE_MODES, f"cache_mode is {mode!r}, not one of {_CACHE_MODES}")
    batch, heads, length, size = kv.shape
    sizes = (cos.shape[3], len(gamma)) if value is None else (len(gamma), value.shape[3])
    require(
        size == (sum(sizes) if value is None else sizes[0]) and cos.shape == sin.shape,
        f"kv has {size} features, gamma {len(gamma)}, cos {cos.shape[3]} and sin {sin.shape[3]}",
    )
    cos.expand(batch, heads, length, -1)
    caches = _as_pages(key_cache, mode), _as_pages(value_cache, mode)
    _check_cache("k_cache", caches[0], heads * sizes[0], kv.dtype, key_scale)
    _check_cache("ckv_cache", caches[1], heads * sizes[1], kv.dtype, value_scale)
    block_size = caches[0].shape[1]
    count = batch * (-(-length // block_size) if "BLK" in mode else length)
    require(index.numel() == count, f"index has {index.numel()} elements, not {count}")
    yield
    normalised = rms_norm(kv[..., : len(gamma)], gamma, epsilon)
    if value is None:
        results = rotate(kv[..., len(gamma) :], cos, sin, Pairing.INTERLEAVE_HALF), normalised
    else:
        results = rotate_start(normalised, cos, sin, Pairing.INTERLEAVE_HALF), value
    slots = _slots(index.reshape(batch, -1), mode, batch, length, block_size)
    factors = (key_scale, key_offset), (value_scale, value_offset)
    for result, pages, pair, out in zip(
        results, caches, factors, (key_out, value_out), strict=True
    ):
        paging.write(pages, slots, for_cache(result.transpose(1, 2), pages.dtype, *pair))
        if out is not None and out.numel():
            store(out, result if wants_outputs else torch.zeros_like(result))


@phased
def aclnnKvRmsNormRopeCache(
    kv: Tensor,
    gamma: Tensor,
    cos: Tensor,
    sin: Tensor,
    index: Tensor,
    key_cache: Out,
    value_cache: Out,
    key_scale: Maybe,
    value_scale: Maybe,
    key_offset: Maybe,
    value_offset: Maybe,
    epsilon: float,
    cache_mode: str | None,
    wants_outputs: bool,
    key_out: Out | None,
    value_out: Out | None,
) -> Phases:
    return aclnnKvRmsNormRopeCacheV2(value=None, **locals())


@phased
def aclnnQkvRmsNormRopeCache(
    qkv: Tensor,
    query_gamma: Tensor,
    key_gamma: Tensor,
    cos: Tensor,
    sin: Tensor,
    slots: Tensor,
    query_out: Out,
    key_cache: Out,
    value_cache: Out,
    key_scale: Maybe,
    value_scale: Maybe,
    key_offset: Maybe,
    value_offset: Maybe,
    sizes: list[int],
    head_counts: list[int],
    epsilon: float,
    cache_mode: str | None,
    query_copy: Out | None,
    key_copy: Out | None,
    value_copy: Out | None,
) -> Phases:
    require(cache_mode in (None, "PA_NZ"), f"cache_mode is {cache_mode!r}, not PA_NZ")
    batch, length, heads, size = sizes
    query, key, value = qkv.view(batch, length, heads, size).split(head_counts, 2)
    cos, sin = cos.reshape(batch, -1, 1, size), sin.reshape(batch, -1, 1, size)
    caches = paging.slots_inside(key_cache), paging.slots_inside(value_cache)
    _check_cache("k_cache", caches[0], head_counts[1] * size, qkv.dtype, key_scale)
    _check_cache("v_cache", caches[1], head_counts[2] * size, qkv.dtype, value_scale)
    require(slots.shape == (len(qkv),), f"index must have shape [{len(qkv)}]")
    require(query_out.shape == (len(qkv), head_counts[0] * size), "q_out must be [tokens, N x D]")
    yield
    query = rotate(rms_norm(query, query_gamma, epsilon), cos, sin)
    key = rotate(rms_norm(key, key_gamma, epsilon), cos, sin)
    for out, result in (
        (query_out, query),
        (query_copy, query),
        (key_copy, key),
        (value_copy, value),
    ):
        if out is not None:
            store(out, result.reshape(len(qkv), -1))
    stored = (key, key_scale, key_offset), (value, value_scale, value_offset)
    for pages, (tokens, *factors) in zip(caches, stored, strict=True):
        paging.write(pages, slots, for_cache(tokens, pages.dtype, *factors, divides=True))


def _dequantised(x: Tensor, weight_scale: Maybe, token_scale: Maybe, bias: Maybe) -> Tensor:
    """An integer bias is added before the scales, and any other after them."""
    if weight_scale is None or x.is_floating_point():
        return x
    if bias is not None and not bias.is_floating_point():
        x, bias = x + bias, None
    x = x * weight_scale
    if token_scale is not None:
        x *= token_scale.reshape(*x.shape[:-1], 1)
    return x if bias is None else x + bias


@phased
def aclnnDequantRopeQuantKvcache(
    x: Tensor,
    cos: Tensor,
    sin: Tensor,
    key_cache: Out,
    value_cache: Out,
    index: Tensor,
    key_scale: Tensor,
    value_scale: Tensor,
    key_offset: Maybe,
    value_offset: Maybe,
    weight_scale: Maybe,
    token_scale: Maybe,
    bias: Maybe,
    splits: Ints,
    quant_mode: str | None,
    layout: str | None,
    wants_outputs: bool,
    cache_mode: str | None,
    query_out: Out,
    key_out: Out | None,
    value_out: Out | None,
) -> Phases:
    require(quant_mode in (None, "static"), f"the quantisation is {quant_mode}, not static")
    require(layout in (None, "BSND"), f"the layout is {layout}, not BSND")
    require(cache_mode in (None, "contiguous", "page"), "cache_mode is contiguous or page")
    require(x.is_floating_point() or weight_scale is not None, "an int32 x needs weight_scale")
    _, room, heads, size = key_cache.shape
    splits = splits or []
    require(
        splits[1:] == [heads * size] * 2 and sum(splits) == x.shape[-1] and splits[0] % size == 0,
        f"size_splits is {splits}, for {x.shape[-1]} features and {heads} key heads of {size}",
    )
    require(value_cache.shape == key_cache.shape, "the two caches must have one shape")
    tokens = x.shape[:-1].numel()
    count = tokens if cache_mode == "page" else len(x)
    require(index.numel() == count, f"indices has {index.numel()} elements, not {count}")
    yield
    values = _dequantised(x, weight_scale, token_scale, bias).to(cos.dtype)
    query, key, value = (part.reshape(tokens, -1, size) for part in values.split(splits, -1))
    cos, sin = cos.reshape(tokens, 1, size), sin.reshape(tokens, 1, size)
    key, slots = rotate(key, cos, sin), index
    if cache_mode != "page":
        within = index.reshape(-1, 1) + torch.arange(tokens // len(x))
        slots = _slots(within, "Norm", len(x), within.shape[1], room)
    query_out.copy_(rotate(query, cos, sin).view(query_out.shape))
    stored = (
        (key_cache, key, key_scale, key_offset),
        (value_cache, value, value_scale, value_offset),
    )
    for out, (pages, result, scale, offset) in zip((key_out, value_out), stored, strict=True):
        paging.write(pages, slots, for_cache(result, pages.dtype, scale, offset, divides=True))
        if wants_outputs and out is not None:
            out.copy_(result.reshape(out.shape))
