"""ATB's operations other than attention: caches, rope, quantisation and the choice of experts."""

from __future__ import annotations

import torch
from torch import Tensor

from ...math import paging
from ...math.cache_scales import for_cache
from ...math.quantization import decode_scale, divided, encode, largest_magnitude
from ...math.rope import Pairing, rotate
from .. import Maybe, Out, require
from .._phases import Phases, atb
from .kv_cache import aclnnGatherPaKvCache, scatter
from .rope_cache import rms_norm

_SIGMOID = 8
_PLAIN_CACHES, _INT8_NZ_CACHES = 1, 2
_PER_TOKEN = 1

atb("AtbPagedCacheLoad")(aclnnGatherPaKvCache)


def _require_like(out: Tensor, model: Tensor) -> None:
    require(out.shape == model.shape, f"an output is {list(out.shape)}, not {list(model.shape)}")


@atb("ReshapeAndCacheOperation")
def reshape_and_cache(
    key: Tensor, value: Maybe, slots: Tensor, is_nz: bool, key_cache: Out, value_cache: Out | None
) -> Phases:
    pairs = {"key": (key, key_cache)}
    if value is not None and value_cache is not None:
        pairs["value"] = value, value_cache
    return scatter(pairs, slots, "PA_NZ" if is_nz else "Norm")


@atb("RopeOperation")
def rope(
    query: Tensor,
    key: Tensor,
    cos: Tensor,
    sin: Tensor,
    lengths: Tensor,
    parts: int,
    query_out: Out,
    key_out: Out,
) -> Phases:
    """A head is cut into `parts`, and each two are turned together. No result needs `lengths`."""
    tokens, size = cos.shape
    pairings = {size: Pairing.INTERLEAVE, 4: Pairing.QUARTER, 2: Pairing.HALF}
    require(parts in pairings, f"a head of {size} features cannot be turned in {parts} parts")
    _require_like(sin, cos)
    heads = [x.view(tokens, -1, size) for x in (query, key)]
    yield
    for x, out in zip(heads, (query_out, key_out), strict=True):
        out.copy_(rotate(x, cos[:, None], sin[:, None], pairings[parts]).view(out.shape))


@atb("LinearOperation")
def linear(x: Tensor, weight: Tensor, total: Tensor, out: Out) -> Phases:
    shape = [x.shape[-1], weight.shape[-1]]
    require(x.shape[:-1] == weight.shape[:-1], "x and weight must have the same rows")
    require(list(total.shape[-2:]) == shape, f"the sum is {list(total.shape)}, not {shape}")
    yield
    out.copy_((x.float().mT @ weight.float()).view(total.shape).add_(total))


def _quantised(x: Tensor, scale: Tensor, offset: Maybe) -> Tensor:
    scaled = x.float() / scale
    return encode(scaled if offset is None or not offset.numel() else scaled + offset, torch.int8)


@atb("ElewiseOperation")
def quantise(x: Tensor, scale: Tensor, offset: Maybe, out: Out) -> Phases:
    _require_like(out, x)
    scale.expand(x.shape)
    yield
    out.copy_(_quantised(x, scale, offset))


@atb("RmsNormOperation")
def quantised_rms_norm(
    x: Tensor, gamma: Tensor, beta: Tensor, scale: Tensor, offset: Tensor, epsilon: float, out: Out
) -> Phases:
    _require_like(out, x)
    require(gamma.numel() == beta.numel() == x.shape[-1], "gamma and beta must be as long as a row")
    yield
    out.copy_(_quantised(rms_norm(x, gamma.flatten(), epsilon) + beta.flatten(), scale, offset))


def _check_groups(experts: int, groups: int, kept: int, summed: int) -> None:
    require(groups > 0 and experts % groups == 0, f"{experts} experts do not make {groups} groups")
    require(1 <= kept <= groups, f"{kept} of {groups} groups cannot be kept")
    require(1 <= summed <= experts // groups, f"a group does not have {summed} experts")


def _best_groups(scores: Tensor, groups: int, kept: int, summed: int) -> Tensor:
    """The scores, with zeros in all but the groups whose best few have the largest sums."""
    grouped = scores.unflatten(1, (groups, -1))
    totals = grouped.float().topk(summed).values.sum(2)
    ranks = totals.argsort(dim=1, descending=True, stable=True).argsort(1)
    return grouped.masked_fill(ranks[..., None] >= kept, 0).flatten(1)


@atb("GroupTopkOperation")
def group_topk(
    scores: Tensor, numbers: Tensor, groups: int, kept: int, summed: int, out: Out
) -> Phases:
    """`numbers` is 0, 1, 2 and so on, which the chip's sort needs."""
    _check_groups(scores.shape[1], groups, kept, summed)
    yield
    out.copy_(_best_groups(scores, groups, kept, summed))


@atb("AtbFusedAddTopkDiv")
def choose_experts(
    x: Tensor,
    bias: Tensor,
    copies: Maybe,
    placement: Maybe,
    groups: int,
    kept: int,
    summed: int,
    k: int,
    activation: int,
    normalises: bool,
    scale: float,
    maps: bool,
    weights: Out,
    experts: Out,
) -> Phases:
    require(activation == _SIGMOID, "the activation must be the sigmoid")
    _check_groups(x.shape[1], groups, kept, summed)
    require(bias.shape == x.shape[1:] and 0 < k <= x.shape[1], "add_num or k does not fit x")
    require(weights.shape == experts.shape == (len(x), k), f"the outputs must be [{len(x)}, {k}]")
    require(not maps or not (copies is None or placement is None), "the mapping needs its tensors")
    yield
    scores = x.float().sigmoid()
    ranked = _best_groups(scores + bias, groups, kept, summed)
    chosen = ranked.argsort(dim=1, descending=True, stable=True)[:, :k]
    shares = scores.gather(1, chosen)
    weights.copy_(shares / shares.sum(1, keepdim=True) * scale if normalises else shares)
    if maps and copies is not None and placement is not None:
        # Tokens take an expert's copies in turn.
        chosen = placement[chosen, torch.arange(len(x))[:, None] % copies[chosen].clamp(min=1)]
    experts.copy_(chosen)


def _matrix(weight: Tensor) -> Tensor:
    return paging.untiled(weight).squeeze(0) if weight.dim() == 4 else weight


@atb("AtbMLAPreprocess")
def mla_preprocess(
    x: Tensor,
    gamma0: Tensor,
    beta0: Tensor,
    scale0: Maybe,
    offset0: Maybe,
    down: Tensor,
    descale0: Tensor,
    bias0: Maybe,
    gamma1: Tensor,
    beta1: Tensor,
    scale1: Maybe,
    offset1: Maybe,
    up: Tensor,
    descale1: Tensor,
    bias1: Maybe,
    gamma2: Tensor,
    cos: Tensor,
    sin: Tensor,
    key_up: Tensor,
    latent_cache: Tensor,
    rope_cache: Tensor,
    slots: Tensor,
    latent_scale: Maybe,
    query_scale: Maybe,
    epsilon: float,
    cache_mode: int,
    quant_mode: int,
    query: Out,
    latent_out: Out,
    query_rope: Out,
    rope_out: Out,
) -> Phases:
    """MLA's prologue with int8 weights. `down` gives the latent, its rope part, then the query's."""
    splits = [len(gamma2), cos.shape[-1], len(gamma1)]
    require(
        down.numel() == x.shape[1] * sum(splits), f"wdqkv must be [{sum(splits)}, {x.shape[1]}]"
    )
    is_static, is_int8 = quant_mode != _PER_TOKEN, cache_mode == _INT8_NZ_CACHES
    require(not is_static or not (scale0 is None or scale1 is None), "quant_scale0 or 1 is absent")
    require(
        not is_int8 or not (latent_scale is None or query_scale is None), "int8 needs its scales"
    )
    yield

    def project(y: Tensor, scale: Maybe, offset: Maybe, weight: Tensor, bias: Maybe) -> Tensor:
        if is_static and scale is not None:
            product = _quantised(y, scale, offset).double() @ _matrix(weight).double().T
            return (product if bias is None else product + bias).float()
        step = largest_magnitude(y) / torch.iinfo(torch.int8).max
        return (divided(y, step).round() @ _matrix(weight).float().T) * step

    first = project(rms_norm(x, gamma0, epsilon) + beta0, scale0, offset0, down, bias0)
    latent, rope, low = (first * decode_scale(descale0)).to(x.dtype)[:, None].split(splits, 2)
    second = project(rms_norm(low[:, 0], gamma1, epsilon) + beta1, scale1, offset1, up, bias1)
    heads = (second * decode_scale(descale1)).to(x.dtype).unflatten(1, (len(key_up), -1))
    plain, turned = heads.tensor_split([-splits[1]], 2)
    matrices = paging.untiled(key_up) if key_up.dim() == 4 else key_up
    absorbed = (plain.float().transpose(0, 1) @ matrices.float()).transpose(0, 1)
    if is_int8 and query_scale is not None:
        absorbed = encode(absorbed * query_scale[:, None], torch.int8)
    query.copy_(absorbed)
    angles = cos[:, None], sin[:, None]
    query_rope.copy_(rotate(turned, *angles))
    for cache, out, tokens, scale in (
        (
            latent_cache,
            latent_out,
            rms_norm(latent, gamma2, epsilon),
            latent_scale if is_int8 else None,
        ),
        (rope_cache, rope_out, rotate(rope, *angles), None),
    ):
        if out.data_ptr() != cache.data_ptr():
            out.copy_(cache)
        pages = out if cache_mode == _PLAIN_CACHES else paging.slots_inside(out)
        paging.write(pages, slots, for_cache(tokens, out.dtype, scale, divides=True))
