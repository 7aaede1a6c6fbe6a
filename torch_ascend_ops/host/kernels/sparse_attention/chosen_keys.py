"""Attention over chosen keys: DeepSeek's sparse attention, and attention under a mask of blocks."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ...._cann.checks import require_shape
from ...math.selection import (
    Attending,
    Causal,
    Dequantised,
    Piece,
    Rows,
    Scores,
    check_value,
    gradients,
    pieces,
    statistic_by_token,
)
from ...math.sequences import Sequences, check_layout, check_layouts
from .. import Out, require, store
from .._phases import Phases, versions


@dataclass(kw_only=True)
class _SparseCall:
    query: Tensor
    key: Tensor
    # Without it, the key serves.
    value: Tensor | None
    chosen: Tensor
    table: Tensor | None = None
    query_lengths: Tensor | None
    key_lengths: Tensor | None
    query_rope: Tensor | None = None
    key_rope: Tensor | None = None
    scale: float
    block_size: int
    layout: str
    key_layout: str = ""
    sparse_mode: int
    before: int
    after: int

    def __post_init__(self) -> None:
        self.key_layout = self.key_layout or self.layout
        layouts, lengths = (self.layout, self.key_layout), (self.query_lengths, self.key_lengths)
        check_layouts((self.query, self.key), layouts, lengths, self.table)
        require(self.block_size > 0, f"the sparse block size is {self.block_size}")
        self.causal = Causal.of(self.sparse_mode, self.before, self.after)
        self.scores, self.values = self.operands()
        shape = self.scores.statistics_shape[:-1]
        require_shape("sparseIndices", self.chosen, *shape, self.chosen.shape[-1])

    def operands(self) -> tuple[Scores, Rows]:
        scores = Scores.of(self.query, self.key, self.scale, self.query_rope, self.key_rope)
        return scores, self.key if self.value is None else self.value

    def pieces(self) -> Iterator[Piece]:
        queries = Sequences.of(self.query, self.layout, self.query_lengths)
        keys = Sequences.of(self.key, self.key_layout, self.key_lengths, self.table)
        cost = self.scores.cost(is_dense=False)
        return pieces(queries, keys, self.causal, cost, self.chosen, self.block_size)

    def by_token(self, statistic: Tensor | None) -> Tensor:
        return statistic_by_token(statistic, self.scores.statistics_shape)


@dataclass(kw_only=True)
class _Forward(_SparseCall):
    sinks: Tensor | None = None
    # 2 is MLA's absorbed form. The rope parts say as much.
    attention_mode: int
    wants_statistics: bool = False
    out: Out
    largest: Out | None = None
    total: Out | None = None

    def run(self) -> Phases:
        check_value(self.scores, self.values, self.out)
        require_shape("sinks", self.sinks, self.query.shape[-2])
        wanted = [
            self.by_token(each) for each in (self.largest, self.total) if self.wants_statistics
        ]
        yield
        done = Attending(self.scores, self.values, self.out, self.sinks).attend_all(self.pieces())
        for out, statistic in zip(wanted, (done.largest, done.total), strict=False):
            store(out, statistic)


@dataclass(kw_only=True)
class _QuantisedForward(_Forward):
    """A key's bytes are its codes, its rotated part, and a float32 scale for each tile of codes.

    The codes are the value too.
    """

    key_scale: Tensor | None
    value_scale: Tensor | None
    key_mode: int
    value_mode: int
    scale_storage: int
    tile: int
    rope_size: int

    def operands(self) -> tuple[Scores, Rows]:
        require(self.key_scale is None and self.value_scale is None, "the scales must be NULL")
        modes = self.key_mode, self.value_mode, self.scale_storage
        require(modes == (2, 2, 1), "the quantisation modes must be 2, and the scales' mode 1")
        features = self.query.shape[-1] - self.rope_size
        require(self.tile > 0 == features % self.tile, f"tiles of {self.tile} do not fit the query")
        sizes = [features, self.rope_size * self.query.element_size(), features // self.tile * 4]
        require_shape("key", self.key, *self.key.shape[:-2], 1, sum(sizes))
        codes, rope, scales = self.key.split(sizes, -1)
        latent = Dequantised(codes, scales.view(torch.float32))
        return Scores([self.query], [latent, rope.view(self.query.dtype)], self.scale), latent


@dataclass(kw_only=True)
class _Backward(_SparseCall):
    grad: Tensor
    out: Tensor
    largest: Tensor
    total: Tensor
    deterministic: bool
    d_query: Out
    d_key: Out
    d_value: Out | None
    d_query_rope: Out | None
    d_key_rope: Out | None

    def run(self) -> Phases:
        check_value(self.scores, self.values, self.out, self.grad)
        statistics = self.by_token(self.largest), self.by_token(self.total)
        yield
        d_query, d_key, d_value = gradients(
            self.scores, self.values, self.pieces(), self.grad, self.out, statistics
        )
        features = self.query.shape[-1]
        if self.value is None:
            d_key[..., :features] += d_value
        elif self.d_value is not None:
            store(self.d_value, d_value)
        for joined, plain, rope in (
            (d_query, self.d_query, self.d_query_rope),
            (d_key, self.d_key, self.d_key_rope),
        ):
            store(plain, joined[..., :features])
            if rope is not None and self.query_rope is not None:
                store(rope, joined[..., features:])


_FORWARD = """query key value chosen table query_lengths key_lengths query_rope key_rope {} scale
block_size layout key_layout sparse_mode before after attention_mode wants_statistics out largest
total"""

versions(
    __name__,
    _Forward,
    _Forward.run,
    aclnnSparseFlashAttention=_FORWARD.format(""),
    aclnnSparseFlashAttentionV2=_FORWARD.format("sinks"),
)
versions(
    __name__,
    _QuantisedForward,
    _Forward.run,
    aclnnKvQuantSparseFlashAttention="""query key value chosen key_scale value_scale table
    query_lengths key_lengths scale key_mode value_mode block_size layout key_layout sparse_mode
    before after attention_mode scale_storage tile rope_size out""",
)
versions(
    __name__,
    _Backward,
    _Backward.run,
    aclnnSparseFlashAttentionGrad="""query key value chosen grad out largest total query_lengths
    key_lengths query_rope key_rope scale block_size layout sparse_mode before after deterministic
    d_query d_key d_value d_query_rope d_key_rope""",
)


@dataclass(kw_only=True)
class _BlockCall:
    query: Tensor
    key: Tensor
    value: Tensor
    # [batch, head, block of queries, block of keys]: 1 where the block takes part.
    blocks: Tensor
    mask: Tensor | None
    block_shape: list[int]
    query_lengths: list[int] | None
    key_lengths: list[int] | None
    table: Tensor | None = None
    layout: str
    key_layout: str
    key_heads: int
    mask_type: int
    scale: float
    before: int
    after: int

    def __post_init__(self) -> None:
        require(self.layout in ("TND", "BNSD"), f"the layout is {self.layout}, not TND or BNSD")
        require(self.layout == self.key_layout, "query and key need one layout")
        require(self.mask is None and self.table is None, "attenMask and blockTable must be NULL")
        require(self.mask_type == 0, "the mask type must be 0")
        require(len(self.block_shape) > 1 and min(self.block_shape) > 0, "blockShape needs 2 sizes")
        require(bool(self.query_lengths) == bool(self.key_lengths), "give both lengths, or neither")
        self.causal = Causal.of(0, self.before, self.after)
        self.tokens_layout = self.layout.replace("NS", "SN")
        check_layout("query", self.query, self.tokens_layout, self.query_lengths)
        self.scores = Scores.of(self.by_token(self.query), self.by_token(self.key), self.scale)
        require(self.scores.key_heads == self.key_heads, f"key lacks {self.key_heads} heads")
        batch = len(self.query_lengths or self.query)
        require_shape("the mask", self.blocks, batch, self.query.shape[1], *self.blocks.shape[-2:])

    def by_token(self, tensor: Tensor) -> Tensor:
        return tensor if self.layout == "TND" else tensor.transpose(1, 2)

    def pieces(self) -> Iterator[Piece]:
        queries, keys = (
            Sequences.of(self.by_token(tensor), self.tokens_layout, lengths, cumulative=False)
            for tensor, lengths in ((self.query, self.query_lengths), (self.key, self.key_lengths))
        )
        for piece in pieces(queries, keys, self.causal, self.scores.cost(is_dense=True)):
            rows = torch.tensor(piece.span)[:, None] // self.block_shape[0]
            columns = torch.arange(piece.hidden.shape[-1]) // self.block_shape[1]
            seen = self.blocks[piece.sequence][:, rows, columns].transpose(0, 1)
            yield dataclasses.replace(piece, hidden=seen.unflatten(1, (self.key_heads, -1)) == 0)


@dataclass(kw_only=True)
class _BlockForward(_BlockCall):
    precision: int
    page_size: int
    wants_lse: int
    out: Out
    lse: Out | None

    def run(self) -> Phases:
        value, out = self.by_token(self.value), self.by_token(self.out)
        check_value(self.scores, value, out)
        require_shape("softmaxLse", self.lse, *self.query.shape[:-1], 1)
        yield
        done = Attending(self.scores, value, out).attend_all(self.pieces())
        # torch_npu's gradient reads it, wanted or not.
        if self.lse is not None:
            store(self.by_token(self.lse)[..., 0], (done.total.log() + done.largest).flatten(-2))


@dataclass(kw_only=True)
class _BlockBackward(_BlockCall):
    grad: Tensor
    out: Tensor
    lse: Tensor
    d_query: Out
    d_key: Out
    d_value: Out

    def run(self) -> Phases:
        value, grad, out, lse = map(self.by_token, (self.value, self.grad, self.out, self.lse))
        check_value(self.scores, value, out, grad)
        require_shape("softmaxLse", self.lse, *self.query.shape[:-1], 1)
        yield
        lse = lse.reshape(self.scores.statistics_shape)
        found = gradients(self.scores, value, self.pieces(), grad, out, (lse, torch.ones_like(lse)))
        for target, gradient in zip((self.d_query, self.d_key, self.d_value), found, strict=True):
            store(self.by_token(target), gradient)


versions(
    __name__,
    _BlockForward,
    _BlockForward.run,
    aclnnBlockSparseAttention="""query key value blocks mask block_shape query_lengths key_lengths
    table layout key_layout key_heads mask_type scale precision page_size before after wants_lse out
    lse""",
)
versions(
    __name__,
    _BlockBackward,
    _BlockBackward.run,
    aclnnBlockSparseAttentionGrad="""grad query key value out lse blocks mask block_shape
    query_lengths key_lengths layout key_layout key_heads mask_type scale before after d_query d_key
    d_value""",
)
