"""Attention over pairs, as in Floyd's algorithm: the pair (n, m) attends to each path n, k, m."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import torch
from torch import Tensor, einsum

from ...._cann.checks import require_shape
from ...math.selection import softmax_
from .. import Out
from .._phases import Phases, phased

_Legs = tuple[Tensor, Tensor]


def _check(query: Tensor, keys: _Legs, values: _Legs, mask: Tensor | None, *rest: Tensor) -> None:
    batch, heads, starts, ends, features = query.shape
    stops = keys[0].shape[3]
    for first, second in (keys, values):
        require_shape("the first key or value", first, batch, heads, starts, stops, features)
        require_shape("the second key or value", second, batch, heads, stops, ends, features)
    require_shape("attenMask", mask, batch, 1, starts, 1, stops)
    for statistic in rest:
        require_shape("a softmax statistic", statistic, batch, heads, starts, ends, 8)


def _along(rows: Tensor, legs: _Legs, at: tuple[int, int]) -> Tensor:
    first, second = (leg[at].float() for leg in legs)
    return einsum("nmd,nkd->nmk", rows, first) + einsum("nmd,kmd->nmk", rows, second)


def _over(weights: Tensor, legs: _Legs, at: tuple[int, int]) -> Tensor:
    first, second = (leg[at].float() for leg in legs)
    return einsum("nmk,nkd->nmd", weights, first) + einsum("nmk,kmd->nmd", weights, second)


def _back(weights: Tensor, rows: Tensor, legs: _Legs, at: tuple[int, int]) -> None:
    legs[0][at] = einsum("nmk,nmd->nkd", weights, rows)
    legs[1][at] = einsum("nmk,nmd->kmd", weights, rows)


def _scores(
    query: Tensor, keys: _Legs, mask: Tensor | None, scale: float
) -> Iterator[tuple[tuple[int, int], Tensor]]:
    """One head at a time, since they are cubic."""
    for at in itertools.product(range(len(query)), range(query.shape[1])):
        scores = _along(query[at].float(), keys, at).mul_(scale)
        yield at, scores if mask is None else scores.masked_fill_(mask[at[0], 0].bool(), -math.inf)


@phased
def aclnnFusedFloydAttention(
    query: Tensor,
    key1: Tensor,
    value1: Tensor,
    key2: Tensor,
    value2: Tensor,
    mask: Tensor | None,
    scale: float,
    largest: Out,
    total: Out,
    out: Out,
) -> Phases:
    _check(query, (key1, key2), (value1, value2), mask, largest, total)
    require_shape("attentionOut", out, *query.shape)
    yield
    for at, weights in _scores(query, (key1, key2), mask, scale):
        largest[at], total[at] = (statistic[..., None] for statistic in softmax_(weights))
        out[at] = _over(weights, (value1, value2), at)


@phased
def aclnnFusedFloydAttentionGrad(
    query: Tensor,
    key1: Tensor,
    value1: Tensor,
    key2: Tensor,
    value2: Tensor,
    grad: Tensor,
    mask: Tensor | None,
    largest: Tensor,
    total: Tensor,
    out: Tensor,
    scale: float,
    d_query: Out,
    d_key1: Out,
    d_value1: Out,
    d_key2: Out,
    d_value2: Out,
) -> Phases:
    _check(query, (key1, key2), (value1, value2), mask, largest, total)
    _check(d_query, (d_key1, d_key2), (d_value1, d_value2), mask, largest)
    for tensor in (grad, out):
        require_shape("the attention's output", tensor, *query.shape)
    yield
    for at, scores in _scores(query, (key1, key2), mask, scale):
        weights = scores.sub_(largest[at][..., :1]).exp_().div_(total[at][..., :1].clamp(min=1))
        upstream = grad[at].to(torch.float32)
        _back(weights, upstream, (d_value1, d_value2), at)
        d_scores = _along(upstream, (value1, value2), at)
        d_scores.sub_((upstream * out[at]).sum(-1, keepdim=True)).mul_(weights).mul_(scale)
        d_query[at] = _over(d_scores, (key1, key2), at)
        _back(d_scores, query[at].float(), (d_key1, d_key2), at)
