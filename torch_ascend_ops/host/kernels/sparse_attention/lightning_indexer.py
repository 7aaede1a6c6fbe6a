"""DeepSeek's lightning indexer, which chooses the keys for sparse attention, and its training.

A key's score is the sum, over the indexer's heads, of weight * relu(query . key).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ...._cann.checks import require_shape
from ...math.selection import (
    Causal,
    Dequantised,
    Piece,
    Scores,
    pieces,
    products,
    softmax_,
    statistic_by_token,
    weighted,
)
from ...math.sequences import Sequences, check_layouts
from .. import Out, require, store
from .._phases import Phases, versions


@dataclass(kw_only=True)
class _Indexer:
    query: Tensor
    key: Tensor
    weights: Tensor
    table: Tensor | None = None
    # An operator has its lengths as tensors, or as arrays.
    query_lengths: Tensor | None = None
    key_lengths: Tensor | None = None
    query_ends: list[int] | None = None
    key_ends: list[int] | None = None
    layout: str
    key_layout: str = ""
    sparse_mode: int
    before: int
    after: int

    def __post_init__(self) -> None:
        self.layouts = self.layout, self.key_layout or self.layout
        self.lengths = self.query_ends or self.query_lengths, self.key_ends or self.key_lengths
        check_layouts((self.query, self.key), self.layouts, self.lengths, self.table)
        self.causal = Causal.of(self.sparse_mode, self.before, self.after)
        self.scores = Scores.of(self.query, self.key, 1)
        require(self.scores.key_heads == 1, "the indexer's key must have one head")
        require_shape("weights", self.weights, *self.query.shape[:-1])

    def check_choice(self, name: str, chosen: Tensor, count: int) -> None:
        require_shape(name, chosen, *self.query.shape[:-2], 1, count)

    def by_token(self, statistic: Tensor) -> Tensor:
        return statistic_by_token(statistic[..., None], (*self.query.shape[:-2], 1, 1))

    def pieces(self, chosen: Tensor | None = None, more_cost: int = 0) -> Iterator[Piece]:
        queries = Sequences.of(self.query, self.layouts[0], self.lengths[0])
        keys = Sequences.of(self.key, self.layouts[1], self.lengths[1], self.table)
        cost = self.scores.cost(is_dense=chosen is None) + more_cost
        return pieces(queries, keys, self.causal, cost, chosen)

    def weights_of(self, piece: Piece) -> Tensor:
        return self.weights[piece.rows].float()[:, None, None]

    def index_scores(self, piece: Piece) -> Tensor:
        """As [r, 1, 1, k]."""
        scores = self.weights_of(piece) @ products(*self.scores.operands(piece)).relu_()
        return scores.masked_fill_(piece.hidden, -math.inf)


@dataclass(kw_only=True)
class _Choosing(_Indexer):
    count: int
    wants_values: bool = False
    chosen: Out
    values: Out | None = None

    def run(self) -> Phases:
        """Where a query sees fewer keys than `count`, its choice ends in -1."""
        self.check_choice("sparseIndices", self.chosen, self.count)
        values = self.values if self.wants_values else None
        require_shape("sparseValues", values, *self.chosen.shape)
        yield
        self.chosen.fill_(-1)
        if values is not None:
            values.fill_(-math.inf)
        for piece in self.pieces():
            ranked = self.index_scores(piece)[:, 0].sort(dim=-1, descending=True, stable=True)
            best, places = (each[..., : self.count] for each in ranked)
            is_hidden = piece.hidden[:, 0].gather(-1, places)
            self.chosen[piece.rows][..., : best.shape[-1]] = places.masked_fill(is_hidden, -1)
            if values is not None:
                values[piece.rows][..., : best.shape[-1]] = best


@dataclass(kw_only=True)
class _QuantisedChoosing(_Choosing):
    query_scale: Tensor
    key_scale: Tensor
    query_mode: int
    key_mode: int

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.query_mode == self.key_mode == 0, "the quantisation modes must be 0")
        require_shape("queryDequantScale", self.query_scale, *self.query.shape[:-1])
        require_shape("keyDequantScale", self.key_scale, *self.key.shape[:-1])
        query = Dequantised(self.query, self.query_scale[..., None])
        self.scores = Scores([query], [Dequantised(self.key, self.key_scale[..., None])], 1)


@dataclass(kw_only=True)
class _Statistics(_Indexer):
    largest: Out
    total: Out

    def run(self) -> Phases:
        largest, total = self.by_token(self.largest), self.by_token(self.total)
        yield
        largest.zero_()
        total.zero_()
        for piece in self.pieces():
            largest[piece.rows], total[piece.rows] = softmax_(self.index_scores(piece))


@dataclass(kw_only=True)
class _Training(_Indexer):
    deterministic: bool = True
    d_query: Out
    d_key: Out
    d_weights: Out

    def write_gradients(self, upstream: Iterator[tuple[Piece, Tensor]]) -> None:
        """From each piece's gradient of its `index_scores`."""
        d_query, d_key, d_weights = (
            torch.zeros(each.shape, dtype=torch.float32)
            for each in (self.query, self.key, self.weights)
        )
        for piece, d_scores in upstream:
            query, key = self.scores.operands(piece)
            active, d_scores = products(query, key).relu_(), d_scores.masked_fill(piece.hidden, 0)
            d_weights[piece.rows] = (active * d_scores).sum(-1).flatten(1)
            d_products = active.sign_().mul_(d_scores).mul_(self.weights_of(piece).mT)
            d_query[piece.rows] = weighted(d_products, key).flatten(1, 2)
            piece.scatter(d_key, d_products, query)
        store(self.d_query, d_query)
        store(self.d_key, d_key)
        store(self.d_weights, d_weights)


@dataclass(kw_only=True)
class _Backward(_Training):
    grad: Tensor
    chosen: Tensor
    # torch_npu passes 0.
    heads: int

    def run(self) -> Phases:
        self.check_choice("sparseIndices", self.chosen, self.chosen.shape[-1])
        require(self.grad.numel() == self.chosen.numel(), "dy needs a value for each index")
        yield
        grad = self.grad.reshape(self.chosen.shape).unsqueeze(-2)
        self.write_gradients(
            (piece, grad[piece.rows][..., : piece.hidden.shape[-1]].float())
            for piece in self.pieces(self.chosen)
        )


@dataclass(kw_only=True)
class _Distilling(_Training):
    """The loss is the divergence of the indexer's softmax from the main attention's mean one."""

    main_query: Tensor
    main_key: Tensor
    query_rope: Tensor | None
    key_rope: Tensor | None
    scale: float
    chosen: Tensor | None = None
    largest: Tensor
    total: Tensor
    index_largest: Tensor | None = None
    index_total: Tensor | None = None
    # Their share is in `total`, and normalising the mean takes it out again.
    sinks: Tensor | None = None
    loss: Out

    def run(self) -> Phases:
        main = Scores.of(self.main_query, self.main_key, self.scale, self.query_rope, self.key_rope)
        for ours, theirs in ((self.query, self.main_query), (self.key, self.main_key)):
            require(ours.shape[:-2] == theirs.shape[:-2], "the indexer's tokens are not the same")
        require_shape("sinks", self.sinks, self.main_query.shape[-2])
        if self.chosen is not None:
            self.check_choice("sparseIndices", self.chosen, self.chosen.shape[-1])
        shape = main.statistics_shape
        statistics = [statistic_by_token(each, shape) for each in (self.largest, self.total)]
        own = [self.by_token(x) for x in (self.index_largest, self.index_total) if x is not None]
        yield

        def upstream() -> Iterator[tuple[Piece, Tensor]]:
            for piece in self.pieces(self.chosen, main.cost(is_dense=self.chosen is None)):
                by_head = main.weights(
                    piece, main.of_piece(piece, *main.operands(piece)), *statistics
                )
                target = by_head.sum((1, 2), keepdim=True)
                target /= target.sum(-1, keepdim=True).clamp_(min=torch.finfo(target.dtype).tiny)
                scores = self.index_scores(piece)
                largest, total = [x[piece.rows] for x in own] or softmax_(scores.clone())
                log_p = scores.sub_((largest + total.log())[..., None])
                log_p.masked_fill_(piece.hidden, 0)
                self.loss += (target.xlogy(target) - target * log_p).sum()
                yield piece, log_p.exp_().sub_(target)

        self.loss.zero_()
        self.write_gradients(upstream())


_MASKING, _GRADIENTS = "sparse_mode before after", "d_query d_key d_weights"
_DISTILLING = "main_query main_key query key weights {} query_rope key_rope query_ends key_ends"
_SPARSE = _DISTILLING.format("chosen largest total")
_SPARSE_END = f"scale layout {_MASKING} deterministic {_GRADIENTS} loss"

versions(
    __name__,
    _Choosing,
    _Choosing.run,
    aclnnLightningIndexer=f"""query key weights query_lengths key_lengths table layout key_layout
    count {_MASKING} wants_values chosen values""",
)
versions(
    __name__,
    _QuantisedChoosing,
    _Choosing.run,
    aclnnQuantLightningIndexer=f"""query key weights query_scale key_scale query_lengths key_lengths
    table query_mode key_mode layout key_layout count {_MASKING} chosen""",
)
versions(
    __name__,
    _Statistics,
    _Statistics.run,
    aclnnDenseLightningIndexerSoftmaxLse=f"""query key weights query_ends key_ends layout {_MASKING}
    largest total""",
)
versions(
    __name__,
    _Backward,
    _Backward.run,
    aclnnLightningIndexerGrad=f"""query key grad chosen weights query_lengths key_lengths heads
    layout {_MASKING} deterministic {_GRADIENTS}""",
)
versions(
    __name__,
    _Distilling,
    _Distilling.run,
    aclnnSparseLightningIndexerGradKLLoss=f"{_SPARSE} {_SPARSE_END}",
    aclnnSparseLightningIndexerGradKLLossV2=f"{_SPARSE} sinks {_SPARSE_END}",
    aclnnDenseLightningIndexerGradKLLoss=_DISTILLING.format(
        "largest total index_largest index_total"
    )
    + f" scale layout {_MASKING} {_GRADIENTS} loss",
)
