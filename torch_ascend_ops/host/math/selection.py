"""Attention in which each query has its own choice of keys.

Queries are [..., head, features] and keys [..., key head, features]. The work is cut into pieces of
a few queries, whose keys are gathered, so that it costs in proportion to the keys chosen. In
einsum's subscripts, r is the query, n the key head, g the head among those that share it, k the key.
"""

from __future__ import annotations

import enum
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..._cann.checks import require, require_shape
from .quantization import decode
from .sequences import Index, Sequences

_ELEMENTS_PER_PIECE = 2**22


class Causal(enum.Enum):
    NO = enum.auto()
    FROM_START = enum.auto()
    # The last query sees the last key.
    FROM_END = enum.auto()

    @classmethod
    def of(cls, sparse_mode: int, before: int, after: int) -> Causal:
        require(sparse_mode in (0, 3), f"the sparse mode is {sparse_mode}, not 0 or 3")
        require(min(before, after) >= 2**31 - 1, "pre_tokens and next_tokens cannot be set")
        return cls.FROM_END if sparse_mode else cls.NO


@dataclass(frozen=True)
class Dequantised:
    """Decodes only the rows that are read. Each scale serves a run of a row's features."""

    codes: Tensor
    scales: Tensor

    @property
    def shape(self) -> torch.Size:
        return self.codes.shape

    def __getitem__(self, index: Index) -> Tensor:
        values = decode(self.codes.view(torch.uint8)[index].view(self.codes.dtype))
        scales = self.scales[index][..., None]
        return (values.unflatten(-1, (self.scales.shape[-1], -1)) * scales).flatten(-2)


Rows = Tensor | Dequantised


@dataclass(frozen=True)
class Piece:
    sequence: int
    # Its queries, within the sequence and within the tensor.
    span: range
    rows: Index
    # Its keys' places, which broadcast to [r, n, k], and which of them it must not see: [r, n, g, k].
    keys: Index
    hidden: Tensor

    def _by_head(self, tensor: Rows) -> Index:
        return (*self.keys, torch.arange(tensor.shape[-2])[:, None])

    def queries(self, parts: Sequence[Rows], key_heads: int) -> Tensor:
        joined = torch.cat([part[self.rows].float() for part in parts], -1)
        return joined.unflatten(1, (key_heads, -1))

    def gather(self, parts: Sequence[Rows]) -> Tensor:
        return torch.cat([part[self._by_head(part)].float() for part in parts], -1)

    def scatter(self, total: Tensor, weights: Tensor, rows: Tensor) -> None:
        """Adds to each key's total its share of `rows`: the gradient of a product with `gather`."""
        is_shared = len(self.keys[-1]) == 1
        shares = torch.einsum("rngk,rngd->" + ("nkd" if is_shared else "rnkd"), weights, rows)
        total.index_put_(self._by_head(total), shares, accumulate=True)


def products(rows: Tensor, keys: Tensor) -> Tensor:
    return torch.einsum("rngd,rnkd->rngk", rows, keys)


def weighted(weights: Tensor, values: Tensor) -> Tensor:
    return torch.einsum("rngk,rnkd->rngd", weights, values)


def pieces(
    queries: Sequences,
    keys: Sequences,
    causal: Causal,
    cost: int,
    chosen: Tensor | None = None,
    block_size: int = 1,
) -> Iterator[Piece]:
    """`chosen` numbers blocks of keys, or is -1; without it, every key is chosen.

    `cost` is how many elements the caller makes for each pair of a query and a key.
    """
    counts = len(queries.lengths), len(keys.lengths)
    require(
        counts[0] == counts[1], "there are {} sequences of queries, and {} of keys".format(*counts)
    )
    for sequence, (count, length) in enumerate(zip(queries.lengths, keys.lengths, strict=True)):
        width = length if chosen is None else chosen.shape[-1] * block_size
        step = max(1, _ELEMENTS_PER_PIECE // max(1, width * cost))
        for start in range(0, count if length else 0, step):
            span = range(start, min(start + step, count))
            rows = queries.rows(sequence, span)
            last = torch.full((len(span), 1, 1), length - 1)
            if causal is not Causal.NO:
                shift = length - count if causal is Causal.FROM_END else 0
                last = last.minimum(torch.tensor(span).view(-1, 1, 1) + shift)
            if chosen is None:
                positions = torch.arange(max(1, int(last.max()) + 1)).view(1, 1, -1)
            else:
                starts = chosen[rows].long()[..., None] * block_size
                positions = (starts + torch.arange(block_size)).flatten(-2)
            hidden = (positions < 0) | (positions > last)
            # Short sequences fill only the start of their choice.
            used = 1 + int(((~hidden).any(0).any(0) * torch.arange(hidden.shape[-1])).max())
            places = keys.locate(sequence, positions[..., :used].clamp(0, length - 1))
            yield Piece(sequence, span, rows, places, hidden[:, :, None, :used])


def softmax_(scores: Tensor, sink: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """In place. Returns each row's largest score and sum. A row that sees nothing gives zeros."""
    largest = scores.amax(-1, keepdim=True).clamp_(min=torch.finfo(scores.dtype).min)
    if sink is not None:
        largest = largest.maximum(sink)
    total = scores.sub_(largest).exp_().sum(-1, keepdim=True)
    if sink is not None:
        total += (sink - largest).exp_()
    scores /= total.clamp(min=1)
    return largest[..., 0], total[..., 0]


@dataclass(frozen=True)
class Scores:
    """Scaled products of queries and keys, which may come in parts, such as MLA's rotated one."""

    query: Sequence[Rows]
    key: Sequence[Rows]
    scale: float

    @classmethod
    def of(
        cls,
        query: Tensor,
        key: Tensor,
        scale: float,
        query_rope: Tensor | None = None,
        key_rope: Tensor | None = None,
    ) -> Scores:
        """It checks the shapes, and reads no values."""
        heads, key_heads = query.shape[-2], key.shape[-2]
        require(key_heads and heads % key_heads == 0, f"{key_heads} key heads cannot serve {heads}")
        require_shape("key", key, *key.shape[:-1], query.shape[-1])
        if query_rope is None and key_rope is None:
            return cls([query], [key], scale)
        if query_rope is None or key_rope is None:
            raise ValueError("queryRope and keyRope go together")
        require_shape("queryRope", query_rope, *query.shape[:-1], key_rope.shape[-1])
        require_shape("keyRope", key_rope, *key.shape[:-1], key_rope.shape[-1])
        return cls([query, query_rope], [key, key_rope], scale)

    @property
    def key_heads(self) -> int:
        return self.key[0].shape[-2]

    @property
    def statistics_shape(self) -> tuple[int, ...]:
        """Of a number for each query and head, as [..., n, g]."""
        *tokens, heads, _ = self.query[0].shape
        return (*tokens, self.key_heads, heads // self.key_heads)

    def cost(self, *, is_dense: bool) -> int:
        gathered = 0 if is_dense else self.key_heads * sum(part.shape[-1] for part in self.key)
        return self.query[0].shape[-2] + gathered

    def operands(self, piece: Piece) -> tuple[Tensor, Tensor]:
        return piece.queries(self.query, self.key_heads), piece.gather(self.key)

    def of_piece(self, piece: Piece, query: Tensor, key: Tensor) -> Tensor:
        return products(query, key).mul_(self.scale).masked_fill_(piece.hidden, -math.inf)

    def weights(self, piece: Piece, scores: Tensor, largest: Tensor, total: Tensor) -> Tensor:
        """The softmax again, from its statistics."""
        scores.sub_(largest[piece.rows][..., None]).exp_().div_(total[piece.rows][..., None])
        return scores.masked_fill_(piece.hidden, 0)


class Attending:
    """The forward pass. Rows that no piece covers are zero."""

    def __init__(
        self, scores: Scores, value: Rows, out: Tensor, sink: Tensor | None = None
    ) -> None:
        self._scores, self._value, self._out = scores, value, out.zero_()
        self._sink = None if sink is None else sink.view(scores.key_heads, -1, 1)
        self.largest, self.total = torch.zeros(2, *scores.statistics_shape, dtype=torch.float32)

    def attend(self, piece: Piece) -> Tensor:
        """Returns the weights."""
        weights = self._scores.of_piece(piece, *self._scores.operands(piece))
        self.largest[piece.rows], self.total[piece.rows] = softmax_(weights, self._sink)
        self._out[piece.rows] = weighted(weights, piece.gather([self._value])).flatten(1, 2)
        return weights

    def attend_all(self, all_pieces: Iterable[Piece]) -> Attending:
        for piece in all_pieces:
            self.attend(piece)
        return self


def statistic_by_token(statistic: Tensor | None, shape: tuple[int, ...]) -> Tensor:
    """A view of that shape, [..., token, n, g]. CANN puts the key head before the token."""
    if statistic is None:
        raise ValueError("softmaxMax and softmaxSum must not be NULL")
    *batch, tokens, key_heads, group = shape
    require_shape("a softmax statistic", statistic, *batch, key_heads, tokens, group)
    return statistic.transpose(-3, -2)


def check_value(scores: Scores, value: Rows, *outputs: Tensor) -> None:
    require(value.shape[:-1] == scores.key[0].shape[:-1], "key and value differ in tokens or heads")
    for out in outputs:
        require_shape("the attention's output", out, *scores.query[0].shape[:-1], value.shape[-1])


def gradients(
    scores: Scores,
    value: Rows,
    all_pieces: Iterable[Piece],
    grad: Tensor,
    out: Tensor,
    statistics: tuple[Tensor, Tensor],
) -> tuple[Tensor, Tensor, Tensor]:
    """Of the query and the key, each with its parts joined, and of the value."""
    features = sum(part.shape[-1] for part in scores.key)
    d_query, d_key = (
        torch.zeros(*parts[0].shape[:-1], features, dtype=torch.float32)
        for parts in (scores.query, scores.key)
    )
    d_value = torch.zeros(value.shape, dtype=torch.float32)
    for piece in all_pieces:
        query, key = scores.operands(piece)
        weights = scores.weights(piece, scores.of_piece(piece, query, key), *statistics)
        upstream, result = (piece.queries([each], scores.key_heads) for each in (grad, out))
        piece.scatter(d_value, weights, upstream)
        d_scores = products(upstream, piece.gather([value]))
        d_scores.sub_((upstream * result).sum(-1, keepdim=True)).mul_(weights).mul_(scores.scale)
        d_query[piece.rows] = weighted(d_scores, key).flatten(1, 2)
        piece.scatter(d_key, d_scores, query)
    return d_query, d_key, d_value
