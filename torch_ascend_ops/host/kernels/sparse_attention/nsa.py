"""Native sparse attention (NSA): compress the keys, rank blocks by them, and attend to the best."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.checks import require_shape
from ...math.selection import Attending, Causal, Piece, Scores, check_value, gradients, pieces
from ...math.sequences import Sequences, check_layout, lengths_from, spans_of
from .. import Out, kernel, require, store, wide
from .._phases import Phases, phased

_RUNNING_TOTALS, _PLAIN_LENGTHS = 0, 1


def _require_packed(layout: str | None) -> None:
    require(layout in (None, "TND"), f"the layout is {layout}, not TND")


def _window_starts(
    x: Tensor, weight: Tensor, ends: list[int], size: int, stride: int, lengths_kind: int
) -> Tensor:
    require(lengths_kind == _RUNNING_TOTALS, "the lengths must be running totals")
    require(ends and ends[-1] == len(x), f"the sequences' lengths must end in {len(x)}")
    require(0 < stride <= size, f"the stride is {stride}, and the block size {size}")
    require_shape("weight", weight, size, x.shape[1])
    spans = spans_of(lengths_from(ends), len(x))
    starts = [start for span in spans for start in range(span.start, span.stop - size + 1, stride)]
    return torch.tensor(starts, dtype=torch.int64, device=x.device)


@kernel()
def aclnnNsaCompress(
    x: Tensor,
    weight: Tensor,
    ends: list[int],
    layout: str | None,
    size: int,
    stride: int,
    lengths_kind: int,
) -> Tensor:
    _require_packed(layout)
    starts = _window_starts(x, weight, ends, size, stride, lengths_kind)
    out = x.new_zeros(len(starts), *x.shape[1:], dtype=torch.float32)
    for tap, by_head in enumerate(weight):
        out.addcmul_(wide(x[starts + tap]), by_head[:, None])
    return out


@kernel()
def aclnnNsaCompressGrad(
    grad: Tensor,
    x: Tensor,
    weight: Tensor,
    ends: list[int],
    size: int,
    stride: int,
    lengths_kind: int,
    layout: str | None,
) -> tuple[Tensor, Tensor]:
    _require_packed(layout)
    starts = _window_starts(x, weight, ends, size, stride, lengths_kind)
    require_shape("the gradient", grad, len(starts), *x.shape[1:])
    grad, dx = wide(grad), x.new_zeros(x.shape, dtype=torch.float32)
    for tap, by_head in enumerate(weight):
        dx.index_add_(0, starts + tap, grad * by_head[:, None])
    return dx, torch.stack([(grad * x[starts + tap]).sum((0, 2)) for tap in range(size)])


@phased
def aclnnNsaCompressWithCache(
    x: Tensor,
    weight: Tensor,
    slots: Tensor,
    lengths: list[int],
    table: Tensor | None,
    layout: str | None,
    size: int,
    stride: int,
    lengths_kind: int,
    page_size: int,
    cache: Out,
) -> Phases:
    """Compresses the last window of each sequence whose newest token has just completed one."""
    require(lengths_kind == _PLAIN_LENGTHS, "the lengths must not be running totals")
    require(0 < stride <= size, f"the stride is {stride}, and the block size {size}")
    if table is None:
        _require_packed(layout)
    layout = "TND" if table is None else "PA_BSND"
    check_layout("input", x, layout, lengths)
    require(table is None or x.shape[1] == page_size, f"input's pages are not of {page_size}")
    require_shape("weight", weight, size, x.shape[-2])
    require_shape("slotMapping", slots, len(lengths))
    require_shape("the cache", cache, len(cache), *x.shape[-2:])
    yield
    sequences = Sequences.of(x, layout, lengths, table, cumulative=False)
    for sequence, (length, slot) in enumerate(zip(lengths, slots.tolist(), strict=True)):
        if length >= size and (length - size) % stride == 0:
            require(0 <= slot < len(cache), f"slot {slot} is outside a cache of {len(cache)}")
            window = x[sequences.locate(sequence, torch.arange(length - size, length))]
            cache[slot] = (wide(window) * weight[..., None]).sum(0)


def _importance(weights: Tensor, count: int, step: int, overlap: int, shift: int = 0) -> Tensor:
    """Of each block: the weight on the windows that overlap it, over the heads of a key head."""
    totals = pad(weights.sum(2), (overlap + step, (count + 1) * step))
    ends = torch.arange(1, count + 1) * step + overlap + step - shift
    taps = (torch.arange(step)[:, None] + torch.arange(overlap)).flatten()
    return totals[..., ends[:, None] - taps].sum(-1)


def _keep_best(out: Tensor, importance: Tensor) -> None:
    best = importance.argsort(dim=-1, descending=True, stable=True)[..., : out.shape[-1]]
    out[..., : best.shape[-1]] = best


def _steps(size: int, stride: int, block_size: int) -> tuple[int, int]:
    """How many strides make a block, and a window."""
    fits = 0 < stride <= size <= block_size and block_size % stride == 0
    require(fits, f"blocks of {block_size} do not fit windows of {size} at a stride of {stride}")
    return block_size // stride, size // stride


def _packed_scores(
    query: Tensor, key: Tensor, scale: float, heads: int, layout: str, *ends: list[int]
) -> tuple[Scores, Sequences, Sequences]:
    _require_packed(layout)
    for name, tensor, given in zip(("query", "key"), (query, key), ends, strict=True):
        check_layout(name, tensor, "TND", given)
    require(query.shape[1] == heads, f"query has {query.shape[1]} heads, not {heads}")
    require(len(ends[0]) == len(ends[1]), "query and key must have as many sequences")
    queries, keys = Sequences.of(query, "TND", ends[0]), Sequences.of(key, "TND", ends[1])
    return Scores.of(query, key, scale), queries, keys


def _check_choice(scores: Scores, chosen: Tensor, count: int, *statistics: Tensor) -> None:
    require_shape("topkIndices", chosen, *scores.statistics_shape[:-1], count)
    for statistic in statistics:
        require_shape("a softmax statistic", statistic, *scores.query[0].shape[:-1], 8)


def _corner(mask: Tensor, piece: Piece, columns: int) -> Tensor:
    """The sequences share a mask, of which each uses the top left."""
    part = mask[piece.span.start : piece.span.stop, :columns]
    require(part.shape == (len(piece.span), columns), "a mask is smaller than a sequence")
    return part.bool()[:, None]


@phased
def aclnnNsaCompressAttention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    forced: Tensor | None,
    query_ends: list[int],
    key_ends: list[int],
    block_ends: list[int],
    scale: float,
    heads: int,
    layout: str,
    sparse_mode: int,
    size: int,
    stride: int,
    block_size: int,
    count: int,
    largest: Out,
    total: Out,
    out: Out,
    chosen: Out,
) -> Phases:
    """Its gradient is flash attention's, so each sequence's statistics lie as [head, token]."""
    scores, queries, keys = _packed_scores(query, key, scale, heads, layout, query_ends, key_ends)
    step, overlap = _steps(size, stride, block_size)
    require(sparse_mode in (0, 1), f"the sparse mode is {sparse_mode}, not 0 or 1")
    require(len(block_ends) == len(key_ends), "actualSelSeqKvLen needs one value a sequence")
    check_value(scores, value, out)
    _check_choice(scores, chosen, count, largest, total)
    yield
    attending = Attending(scores, value, out)
    chosen.fill_(-1)
    for piece in pieces(queries, keys, Causal.NO, scores.cost(is_dense=True)):
        length = keys.lengths[piece.sequence]
        if mask is not None:
            piece = dataclasses.replace(piece, hidden=_corner(mask, piece, length)[:, None])
        blocks = math.ceil(length / step)
        importance = _importance(attending.attend(piece), blocks, step, overlap, int(overlap == 1))
        if forced is not None:
            importance.masked_fill_(_corner(forced, piece, blocks), math.inf)
        _keep_best(chosen[piece.rows], importance)
    lengths = [*queries.lengths, len(query) - sum(queries.lengths)]
    for target, statistic in ((largest, attending.largest), (total, attending.total)):
        by_head = [part.T.flatten() for part in statistic.flatten(1).split(lengths)]
        target.copy_(torch.cat(by_head).view(-1, heads, 1))


def _selected(
    scores: Scores,
    sequences: list[Sequences],
    mask: Tensor | None,
    sparse_mode: int,
    chosen: Tensor,
    block_size: int,
) -> Iterator[Piece]:
    """Like a card, it takes any mask to be the causal one, without reading it."""
    require(sparse_mode in (0, 2), f"the sparse mode is {sparse_mode}, not 0 or 2")
    causal = Causal.NO if mask is None else Causal.FROM_START
    queries, keys = sequences
    return pieces(queries, keys, causal, scores.cost(is_dense=False), chosen, block_size)


@phased
def aclnnNsaSelectedAttention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    chosen: Tensor,
    mask: Tensor | None,
    query_ends: list[int],
    key_ends: list[int],
    scale: float,
    heads: int,
    layout: str,
    sparse_mode: int,
    block_size: int,
    count: int,
    largest: Out,
    total: Out,
    out: Out,
) -> Phases:
    scores, *sequences = _packed_scores(query, key, scale, heads, layout, query_ends, key_ends)
    check_value(scores, value, out)
    _check_choice(scores, chosen, count, largest, total)
    selected = _selected(scores, sequences, mask, sparse_mode, chosen, block_size)
    yield
    done = Attending(scores, value, out).attend_all(selected)
    largest.copy_(done.largest.view(-1, heads, 1))
    total.copy_(done.total.view(-1, heads, 1))


@phased
def aclnnNsaSelectedAttentionGrad(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    out: Tensor,
    grad: Tensor,
    largest: Tensor,
    total: Tensor,
    chosen: Tensor,
    query_ends: list[int],
    key_ends: list[int],
    mask: Tensor | None,
    scale: float,
    block_size: int,
    count: int,
    heads: int,
    layout: str,
    sparse_mode: int,
    d_query: Out,
    d_key: Out,
    d_value: Out,
) -> Phases:
    scores, *sequences = _packed_scores(query, key, scale, heads, layout, query_ends, key_ends)
    check_value(scores, value, out, grad)
    _check_choice(scores, chosen, count, largest, total)
    selected = _selected(scores, sequences, mask, sparse_mode, chosen, block_size)
    yield
    largest, total = (each[..., 0].reshape(scores.statistics_shape) for each in (largest, total))
    found = gradients(scores, value, selected, grad, out, (largest, total))
    for target, gradient in zip((d_query, d_key, d_value), found, strict=True):
        store(target, gradient)


class _Decoding:
    """A few new tokens of each sequence, over a paged cache. Making one reads no values."""

    def __init__(
        self,
        tensors: tuple[Tensor, Tensor, Tensor, Tensor],
        table: Tensor,
        lengths: tuple[list[int] | None, list[int]],
        layout: str | None,
        heads: tuple[int, int],
        page_size: int,
        scale: float,
    ) -> None:
        query, key, value, out = tensors
        require(layout in (None, "BSH", "BSND", "TND"), f"the layout cannot be {layout}")
        if layout == "BSH":
            query, out = (each.unflatten(2, (heads[0], -1)) for each in (query, out))
        key, value = (x.unflatten(2, (heads[1], -1)) if x.dim() == 3 else x for x in (key, value))
        require((query.shape[-2], key.shape[2]) == heads, f"the heads do not number {heads}")
        require(key.shape[1] == page_size, f"key's pages are not of {page_size}")
        layout = "TND" if layout == "TND" else "BSND"
        counts = lengths[0] or ([1] * len(table) if layout == "TND" else None)
        check_layout("query", query, layout, counts)
        self.scores, self.value, self.out = Scores.of(query, key, scale), value, out
        check_value(self.scores, value, out)
        self.queries = Sequences.of(query, layout, counts, cumulative=False)
        self.keys = Sequences.of(key, "PA_BSND", lengths[1], table)

    def like_queries(self, chosen: Tensor, count: int) -> Tensor:
        """With one token a sequence, the choice may lack that dimension."""
        if chosen.dim() < len(self.scores.statistics_shape):
            chosen = chosen[:, None]
        _check_choice(self.scores, chosen, count)
        return chosen


@phased
def aclnnNsaCompressAttentionInfer(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    table: Tensor,
    query_lengths: list[int] | None,
    key_lengths: list[int],
    full_lengths: list[int] | None,
    forced: Tensor | None,
    heads: int,
    key_heads: int,
    block_size: int,
    count: int,
    size: int,
    stride: int,
    scale: float,
    layout: str | None,
    page_size: int,
    sparse_mode: int,
    out: Out,
    chosen: Out,
) -> Phases:
    """The first block and the last two are always chosen. CANN reserves both masks."""
    require(mask is None and forced is None, "attentionMask and topKMask must be NULL")
    tensors, lengths = (query, key, value, out), (query_lengths, key_lengths)
    call = _Decoding(tensors, table, lengths, layout, (heads, key_heads), page_size, scale)
    step, overlap = _steps(size, stride, block_size)
    chosen = call.like_queries(chosen, count)
    yield
    attending = Attending(call.scores, call.value, call.out)
    chosen.fill_(-1)
    for piece in pieces(call.queries, call.keys, Causal.NO, call.scores.cost(is_dense=True)):
        window_ends = torch.arange(key_lengths[piece.sequence]) * stride + size
        tokens = call.queries.lengths[piece.sequence]
        if full_lengths and tokens > 1:
            seen = torch.tensor(piece.span) + full_lengths[piece.sequence] - tokens + 1
            piece = dataclasses.replace(piece, hidden=window_ends > seen.view(-1, 1, 1, 1))
        blocks = math.ceil(int(window_ends[-1]) / block_size)
        importance = _importance(attending.attend(piece), blocks, step, overlap)
        importance[..., :1] = importance[..., -2:] = math.inf
        _keep_best(chosen[piece.rows], importance)


@phased
def aclnnNsaSelectedAttentionInfer(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    chosen: Tensor,
    mask: Tensor | None,
    table: Tensor,
    query_lengths: list[int] | None,
    key_lengths: list[int],
    layout: str | None,
    heads: int,
    key_heads: int,
    block_size: int,
    count: int,
    page_size: int,
    scale: float,
    sparse_mode: int,
    out: Out,
) -> Phases:
    require(mask is None, "attenMask must be NULL")
    tensors, lengths = (query, key, value, out), (query_lengths, key_lengths)
    call = _Decoding(tensors, table, lengths, layout, (heads, key_heads), page_size, scale)
    chosen, cost = call.like_queries(chosen, count), call.scores.cost(is_dense=False)
    yield
    selected = pieces(call.queries, call.keys, Causal.FROM_END, cost, chosen, block_size)
    Attending(call.scores, call.value, call.out).attend_all(selected)
