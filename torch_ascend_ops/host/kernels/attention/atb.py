"""ATB's attention. Its tokens are always packed, and its lengths are not running totals."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...math import paging
from ...math.attention import Attention, Band, merged
from ...math.attention_terms import size, spans
from ...math.quantization import decode_scale
from .. import Ints, Maybe, Out, require
from .._phases import Phases, atb

_Options = dict[str, Any]
# ATB multiplies a plain bfloat16 mask by this, so that 1 hides. It adds a float16 mask as it is.
_BFLOAT16_MASK_FACTOR = -3e38
_INT8_MAX = 127


class PromptMask(enum.IntEnum):
    NONE = 0
    PLAIN = 1
    ALIBI = 2
    # A small triangle stands for a causal mask of any size.
    COMPRESSED = 3
    SLOPES = 4
    SLOPES_OF_ROOTS = 5
    SLOPES_FROM_THE_LEFT = 6
    CAUSAL = 9


class PagedMask(enum.IntEnum):
    NONE = 0
    PLAIN = 1
    ALIBI = 2
    ROW_FOR_EACH_TOKEN = 3
    CAUSAL = 4
    COMPRESSED = 5


class PagedQuantisation(enum.IntEnum):
    NONE = 0
    # The caches are int8, with a scale for each channel.
    CACHES = 1
    # The query is too, and each product has a scale for each head.
    ALL = 3


class _Sequence(NamedTuple):
    number: int
    rows: slice
    # In packed keys, or within the sequence for paged ones.
    columns: slice

    @property
    def causal(self) -> _Options:
        return {"band": Band(last=size(self.columns) - size(self.rows))}


class _Keys(NamedTuple):
    """Keys or values: packed [token, head, dim], or pages with their table."""

    tokens: Tensor
    heads: int
    table: Maybe = None

    @classmethod
    def of(cls, tensor: Tensor, heads: int, table: Maybe = None, *, is_nz: bool = False) -> _Keys:
        if table is None:
            return cls(_by_token(tensor, heads), heads)
        pages = paging.slots_inside(tensor) if is_nz else tensor
        require(
            is_nz or tensor.dim() < 4 or tensor.shape[2] == heads,
            f"a cache of shape {list(tensor.shape)} is not [blocks, block_size, {heads}, D]",
        )
        return cls(pages, heads, table)

    @property
    def head_size(self) -> int:
        return (
            self.tokens.shape[2]
            if self.table is None
            else paging.features(self.tokens) // self.heads
        )

    def sequences(
        self, tokens: int, query_lengths: list[int], lengths: list[int]
    ) -> list[_Sequence]:
        require(len(lengths) == len(query_lengths), "the queries and keys need as many lengths")
        if self.table is None:
            columns = spans(list(itertools.accumulate(lengths)), len(self.tokens))
        else:
            room = self.table.shape[1] * self.tokens.shape[1]
            require(
                len(lengths) <= len(self.table) and all(0 <= each <= room for each in lengths),
                f"the block table has room for {len(self.table)} sequences of {room}: {lengths}",
            )
            columns = [slice(0, length) for length in lengths]
        rows = spans(list(itertools.accumulate(query_lengths)), tokens)
        return [_Sequence(at, *pair) for at, pair in enumerate(zip(rows, columns, strict=True))]

    def read(self, at: _Sequence) -> Tensor:
        if self.table is None:
            return self.tokens[at.columns].transpose(0, 1)[None].float()
        return paging.read_by_head(
            self.tokens, self.table[at.number], at.columns, self.heads
        ).float()


def _by_token(tensor: Tensor, heads: int) -> Tensor:
    require(heads > 0, f"the number of heads is {heads}")
    if tensor.dim() == 2:
        return tensor.unflatten(1, (heads, -1))
    require(tensor.shape[-2] == heads, f"shape {list(tensor.shape)} does not have {heads} heads")
    return tensor.flatten(0, -3)


def _check_fit(queries: Tensor, keys: _Keys, value_size: int, results: Tensor) -> None:
    require(
        queries.shape[2] == keys.head_size and queries.shape[1] % keys.heads == 0,
        f"{queries.shape[1]} query heads of {queries.shape[2]} do not fit "
        f"{keys.heads} key heads of {keys.head_size}",
    )
    shape = [*queries.shape[:2], value_size]
    require(list(results.shape) == shape, f"the output is {list(results.shape)}, not {shape}")


def _attend(
    queries: Tensor,
    sequences: list[_Sequence],
    scale: float,
    options: Callable[[_Sequence], _Options],
    results: Tensor,
) -> Tensor:
    """`options` gives a sequence's key, value and masks. Returns the log-sum-exp, [token, head]."""
    results.zero_()
    lse = torch.full(queries.shape[:2], torch.inf, dtype=torch.float32)
    for at in sequences:
        if size(at.rows) and size(at.columns):
            query, out = (tensor[at.rows].transpose(0, 1)[None] for tensor in (queries, results))
            attention = Attention(query.float(), scale=scale, scales_bias=False, **options(at))
            lse[at.rows] = attention.infer(out)[0, :, :, 0].T
    return lse


def _cropped(mask: Tensor, rows: slice, columns: int) -> Tensor:
    require(
        (mask.shape[-2] == 1 or rows.stop <= mask.shape[-2]) and columns <= mask.shape[-1],
        f"a mask of shape {list(mask.shape)} does not cover {rows.stop} rows of {columns} keys",
    )
    return mask[..., rows if mask.shape[-2] > 1 else slice(None), :columns]


def _dense(mask: Tensor, at: _Sequence, *, is_by_head: bool) -> Tensor:
    """A mask of rank 3 is for each head, or else for each sequence. One of rank 4 is for both."""
    if mask.dim() == 4 or (mask.dim() == 3 and not is_by_head):
        mask = mask[at.number if len(mask) > 1 else 0]
    return _cropped(mask, slice(0, size(at.rows)), size(at.columns))


def _alibi(kind: PromptMask, mask: Tensor, slopes: Tensor, at: _Sequence) -> _Options:
    def bias(distances: Tensor) -> Tensor:
        behind = (size(at.columns) - size(at.rows) - distances).clamp(min=0)
        if mask.dim() == 3:
            # It is the first columns of the whole bias, and the first has every distance.
            return mask[:, behind, 0]
        steps = behind.sqrt() if kind == PromptMask.SLOPES_OF_ROOTS else behind
        return slopes.view(-1, 1, 1) * (
            -steps if kind == PromptMask.SLOPES_FROM_THE_LEFT else steps
        )

    return at.causal | {"bias_by_distance": bias}


def _prompt_masking(kind: PromptMask, mask: Maybe, slopes: Maybe, at: _Sequence) -> _Options:
    if kind in (PromptMask.NONE, PromptMask.CAUSAL):
        return at.causal if kind else {}
    if mask is None:
        raise ValueError(f"mask type {kind.value} needs a mask")
    if kind == PromptMask.COMPRESSED:
        return at.causal
    if kind in (PromptMask.PLAIN, PromptMask.ALIBI):
        return {"bias": _dense(mask, at, is_by_head=kind == PromptMask.ALIBI)}
    if slopes is None:
        raise ValueError(f"mask type {kind.value} needs slopes")
    return _alibi(kind, mask, slopes, at)


@atb("SelfAttentionOperation")
def self_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    block_table: Maybe,
    mask: Maybe,
    query_lengths: list[int],
    key_lengths: list[int],
    slopes: Maybe,
    mask_type: int,
    heads: int,
    key_heads: int,
    scale: float,
    is_mask_nz: bool,
    out: Out,
) -> Phases:
    kind, queries, results = PromptMask(mask_type), _by_token(query, heads), _by_token(out, heads)
    keys, values = (_Keys.of(each, key_heads or heads, block_table) for each in (key, value))
    _check_fit(queries, keys, values.head_size, results)
    sequences = keys.sequences(len(queries), query_lengths, key_lengths)
    for at in [] if is_mask_nz else sequences:
        _prompt_masking(kind, mask, slopes, at)
    yield
    if is_mask_nz and mask is not None and kind in (PromptMask.PLAIN, PromptMask.ALIBI):
        mask = paging.untiled(mask)
        mask = mask.unflatten(0, (-1, heads)) if kind == PromptMask.ALIBI else mask

    def options(at: _Sequence) -> _Options:
        masking = _prompt_masking(kind, mask, slopes, at)
        if kind == PromptMask.PLAIN and query.dtype == torch.bfloat16:
            masking["bias"] = masking["bias"] * _BFLOAT16_MASK_FACTOR
        return masking | {"key": keys.read(at), "value": values.read(at)}

    _attend(queries, sequences, scale, options, results)


def _rounded_to_int8(weights: Tensor) -> Tensor:
    """A row's largest weight is 1, and takes the whole range."""
    return (weights * _INT8_MAX).round_().div_(_INT8_MAX)


def _paged_masking(kind: PagedMask, mask: Maybe, at: _Sequence) -> _Options:
    if kind in (PagedMask.NONE, PagedMask.CAUSAL, PagedMask.COMPRESSED):
        return at.causal if kind else {}
    if mask is None:
        raise ValueError(f"mask type {kind.value} needs a mask")
    if kind == PagedMask.ROW_FOR_EACH_TOKEN:
        return {"bias": _cropped(mask, at.rows, size(at.columns))}
    return {"bias": _dense(mask, at, is_by_head=kind == PagedMask.ALIBI)}


@atb("PagedAttentionOperation")
def paged_attention(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Maybe,
    block_table: Tensor,
    key_lengths: Ints,
    key_lengths_on_device: Maybe,
    mask: Maybe,
    key_scale: Maybe,
    value_scale: Maybe,
    query_lengths: Ints,
    heads: int,
    key_heads: int,
    scale: float,
    mask_type: int,
    quant_type: int,
    latent_size: int,
    is_nz: bool,
    out: Out,
) -> Phases:
    """With a `latent_size`, the value is that many of the key's first features."""
    kind, quantisation = PagedMask(mask_type), PagedQuantisation(quant_type)
    require(latent_size or value_cache is not None, "there is no value_cache")
    queries, results = _by_token(query, heads), _by_token(out, heads)
    keys, values = (
        _Keys.of(key_cache if each is None else each, key_heads or heads, block_table, is_nz=is_nz)
        for each in (key_cache, value_cache)
    )
    _check_fit(queries, keys, latent_size or values.head_size, results)
    require(quantisation or query.dtype == key_cache.dtype, "the query and cache need one dtype")

    def sequences(lengths: list[int]) -> list[_Sequence]:
        return keys.sequences(len(queries), query_lengths or [1] * len(queries), lengths)

    for at in sequences(key_lengths) if key_lengths and not is_nz else ():
        _paged_masking(kind, mask, at)
    yield
    if is_nz and mask is not None and mask.dim() == 4 and kind != PagedMask.COMPRESSED:
        mask = paging.untiled(mask).squeeze(0)
    scales = [decode_scale(each) for each in (key_scale, value_scale) if each is not None]

    def options(at: _Sequence) -> _Options:
        key = keys.read(at)
        value = key[..., :latent_size] if latent_size else values.read(at)
        masking = _paged_masking(kind, mask, at)
        if quantisation == PagedQuantisation.CACHES:
            key, value = (
                x * s.view(keys.heads, 1, -1) for x, s in zip((key, value), scales, strict=True)
            )
        elif quantisation == PagedQuantisation.ALL:
            masking["round_weights"] = _rounded_to_int8
        return masking | {"key": key, "value": value}

    lengths = key_lengths or [] if key_lengths_on_device is None else key_lengths_on_device.tolist()
    if quantisation == PagedQuantisation.ALL:
        exact = torch.empty(results.shape, dtype=torch.float32)
        _attend(queries * scales[0].view(-1, 1), sequences(lengths), scale, options, exact)
        results.copy_(exact * scales[1].view(-1, 1))
    else:
        _attend(queries, sequences(lengths), scale, options, results)


class LatentMask(enum.IntEnum):
    NONE = 0
    ROW_FOR_EACH_TOKEN = 1
    CAUSAL = 2


_PLAIN_CACHES = 1


@atb("AtbMLA")
def latent_attention(
    query: Tensor,
    query_rope: Tensor,
    latent_cache: Tensor,
    rope_cache: Tensor,
    block_table: Tensor,
    key_lengths: list[int],
    mask: Maybe,
    query_lengths: Ints,
    key_scale: Maybe,
    value_scale: Maybe,
    heads: int,
    scale: float,
    key_heads: int,
    mask_type: int,
    calc_type: int,
    cache_mode: int,
    out: Out,
    lse: Out | None,
) -> Phases:
    """The latent is both key and value. `calc_type` only repeats which parameters are there."""
    kind, results = LatentMask(mask_type), _by_token(out, heads)
    parts = _by_token(query, heads), _by_token(query_rope, heads)
    latents, ropes = (
        _Keys.of(each, key_heads, block_table, is_nz=cache_mode != _PLAIN_CACHES)
        for each in (latent_cache, rope_cache)
    )
    _check_fit(parts[0], latents, latents.head_size, results)
    _check_fit(parts[1], ropes, latents.head_size, results)
    is_quantised = query.dtype == torch.int8
    require(
        is_quantised == (key_scale is not None) == (value_scale is not None),
        "qk_descale and pv_descale go with an int8 query, and only with one",
    )
    require(kind != LatentMask.ROW_FOR_EACH_TOKEN or mask is not None, "there is no mask")
    sequences = latents.sequences(len(results), query_lengths or [1] * len(results), key_lengths)
    yield

    def options(at: _Sequence) -> _Options:
        masking = at.causal if kind == LatentMask.CAUSAL else {}
        if kind == LatentMask.ROW_FOR_EACH_TOKEN and mask is not None:
            masking = {"hidden": _cropped(mask, at.rows, size(at.columns))}
        if is_quantised:
            masking["round_weights"] = _rounded_to_int8
        latent = latents.read(at)
        return masking | {"key": torch.cat([latent, ropes.read(at)], -1), "value": latent}

    first = parts[0].float() if key_scale is None else parts[0] * key_scale.view(-1, 1)
    exact = torch.empty(results.shape, dtype=torch.float32)
    logs = _attend(torch.cat([first, parts[1]], -1), sequences, scale, options, exact)
    results.copy_(exact if value_scale is None else exact * value_scale.view(-1, 1))
    if lse is not None and lse.numel():
        lse.copy_(logs.view(lse.shape))


@atb("AtbRingMLA")
def ring_attention(
    query: Tensor,
    query_rope: Tensor,
    key: Tensor,
    key_rope: Tensor,
    value: Tensor,
    mask: Maybe,
    query_lengths: list[int],
    key_lengths: list[int],
    earlier_out: Maybe,
    earlier_lse: Maybe,
    heads: int,
    key_heads: int,
    scale: float,
    is_causal: int,
    is_first: int,
    out: Out,
    lse: Out,
) -> Phases:
    """Attends to one part of the keys, and joins that to the earlier parts' result."""
    parts, results = (_by_token(query, heads), _by_token(query_rope, heads)), _by_token(out, heads)
    keys, ropes, values = (_Keys.of(each, key_heads or heads) for each in (key, key_rope, value))
    _check_fit(parts[0], keys, values.head_size, results)
    _check_fit(parts[1], ropes, values.head_size, results)
    require(lse.shape == (heads, len(results)), "softmax_lse must be [heads, tokens]")
    require(
        is_first or (earlier_out is not None and earlier_lse is not None),
        "after the first ring, pre_out and prev_lse are needed",
    )
    sequences = keys.sequences(len(results), query_lengths, key_lengths)
    yield

    def options(at: _Sequence) -> _Options:
        whole = torch.cat([keys.read(at), ropes.read(at)], -1)
        # Unlike ATB's other masks, this triangle starts at the first key.
        masking: _Options = {"band": Band(last=0)} if is_causal else {}
        return masking | {"key": whole, "value": values.read(at)}

    exact = torch.empty(results.shape, dtype=torch.float32)
    outs, logs = [exact], [_attend(torch.cat(parts, -1), sequences, scale, options, exact)]
    if not is_first and earlier_out is not None and earlier_lse is not None:
        outs.append(_by_token(earlier_out, heads))
        logs.append(earlier_lse.T)
    joined, whole_lse = merged(outs, logs)
    results.copy_(joined)
    lse.copy_(whole_lse.T)
