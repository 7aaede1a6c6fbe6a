"""What the sparse operators share. Queries and keys are [token..., head, features]."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, NamedTuple

from torch import Tensor

from ...lengths import lengths_from, spans_of
from .. import (
    Broken,
    Call,
    Faults,
    Maybe,
    Out,
    limit,
    manual_page,
    require,
    require_among,
    require_shape,
    require_together,
    up_to,
    within,
)
from ..attention.terms import require_gradients

PAGE = manual_page("npu_sparse_flash_attention")
_WITH_ONE_KEY_HEAD = (
    *("aclnnLightningIndexer", "aclnnQuantLightningIndexer", "aclnnKvQuantSparseFlashAttention"),
    *("aclnnSparseFlashAttention", "aclnnSparseFlashAttentionV2"),
)
_RANKS = {"BSND": 4, "TND": 3, "PA_BSND": 4}
_UNBOUNDED = 2**31 - 1

Lengths = Tensor | list[int] | None


class Tokens(NamedTuple):
    """Where the tokens of a batch's sequences lie: padded, packed, or in a paged cache."""

    tensor: Tensor
    layout: str
    lengths: Lengths
    table: Maybe = None
    # Most operators give the lengths of packed sequences as running totals.
    has_totals: bool = True

    def spans(self, given: list[int]) -> list[slice]:
        """From the values of `lengths`. Only packed sequences start anywhere but at 0."""
        if self.layout == "TND":
            return spans_of(lengths_from(given) if self.has_totals else given, len(self.tensor))
        count, room = self.tensor.shape[:2]
        if self.table is None:
            given = given or [room] * count
        else:
            count, room = len(self.table), self.table.shape[1] * room
        require(len(given) == count, f"there are {len(given)} lengths for {count} sequences")
        require(all(0 <= each <= room for each in given), f"lengths {given} do not fit in {room}")
        return [slice(0, length) for length in given]

    def check(self, name: str) -> None:
        layout, rank = self.layout, self.tensor.dim()
        require_among(f"the layout of {name}", layout, _RANKS)
        require(rank == _RANKS[layout], f"{name} has rank {rank}, and layout {layout}")
        has_lengths = self.lengths is not None and len(self.lengths) > 0
        require(layout == "BSND" or has_lengths, f"layout {layout} needs the lengths of {name}")
        is_paged = self.table is not None
        require(is_paged == (layout == "PA_BSND"), "blockTable goes with a key of layout PA_BSND")
        require(self.table is None or self.table.dim() == 2, "blockTable must have 2 dimensions")
        if isinstance(self.lengths, list):
            self.spans(self.lengths)


def check_scores(query: Tensor, key: Tensor, query_rope: Maybe, key_rope: Maybe) -> None:
    heads, key_heads = query.shape[-2], key.shape[-2]
    require(key_heads and heads % key_heads == 0, f"{key_heads} key heads cannot serve {heads}")
    require_shape("key", key, *key.shape[:-1], query.shape[-1])
    require_together("queryRope and keyRope", query_rope, key_rope)
    if key_rope is not None:
        require_shape("queryRope", query_rope, *query.shape[:-1], *key_rope.shape[-1:])
        require_shape("keyRope", key_rope, *key.shape[:-1], *key_rope.shape[-1:])


def check_statistics(query: Tensor, key: Tensor, statistics: Iterable[Maybe]) -> None:
    """CANN puts the key head before the token."""
    (*batch, tokens, heads, _), key_heads = query.shape, key.shape[-2]
    for each in statistics:
        require(each is not None, "softmaxMax and softmaxSum must not be NULL")
        require_shape("a softmax statistic", each, *batch, key_heads, tokens, heads // key_heads)


class Sparse(Call):
    has_totals: ClassVar[bool] = True
    sparse_modes: ClassVar[tuple[int, ...]] = 0, 3

    query: Tensor
    key: Tensor
    query_rope: Maybe = None
    key_rope: Maybe = None
    scale: float = 1
    table: Maybe = None
    # For each query and key head, the blocks of keys that it sees. Without it, it sees them all.
    chosen: Maybe = None
    block_size: int = 1
    # An operator has its lengths as tensors, or as arrays.
    query_lengths: Lengths
    key_lengths: Lengths
    layout: str | None
    key_layout: str = ""
    sparse_mode: int = 0
    before: int = _UNBOUNDED
    after: int = _UNBOUNDED

    @cached_property
    def queries(self) -> Tokens:
        return Tokens(self.query, self.layout or "", self.query_lengths, None, self.has_totals)

    @cached_property
    def keys(self) -> Tokens:
        layout = self.key_layout or self.queries.layout
        return Tokens(self.key, layout, self.key_lengths, self.table, self.has_totals)

    @property
    def causal(self) -> int:
        """The `SparseMode` that takes effect."""
        return self.sparse_mode

    def check_choice(self, name: str, choice: Tensor, *count: int) -> None:
        require_shape(name, choice, *self.query.shape[:-2], self.key.shape[-2], *count)

    def check(self) -> None:
        self.queries.check("query")
        self.keys.check("key")
        require_among("the sparse mode", self.sparse_mode, self.sparse_modes)
        is_whole = min(self.before, self.after) >= _UNBOUNDED
        require(is_whole, "pre_tokens and next_tokens cannot be set")
        require(self.block_size > 0, f"the sparse block size is {self.block_size}")
        if self.chosen is not None:
            self.check_choice("sparseIndices", self.chosen, *self.chosen.shape[-1:])

    @limit(source=PAGE)
    def one_layout(self) -> Faults:
        if self.table is None and self.queries.layout != self.keys.layout:
            yield Broken("query and key need one layout, unless the key is paged")

    @limit(source=PAGE, operators=_WITH_ONE_KEY_HEAD)
    def key_sizes(self) -> Faults:
        if self.table is not None:
            yield from within("the page size", self.key.shape[1], up_to(1024, 16))
        yield from within("the number of key heads", self.key.shape[-2], [1])


class SparseAttention(Sparse):
    # Without it, the key serves.
    value: Maybe
    sinks: Maybe = None
    out: Tensor

    @property
    def values(self) -> Tensor:
        return self.key if self.value is None else self.value

    def check_operands(self) -> None:
        check_scores(self.query, self.key, self.query_rope, self.key_rope)
        shape = self.values.shape
        require(shape[:-1] == self.key.shape[:-1], "key and value differ in tokens or heads")
        require_shape("the attention's output", self.out, *self.query.shape[:-1], shape[-1])

    def check(self) -> None:
        super().check()
        self.check_operands()
        require_shape("sinks", self.sinks, self.query.shape[-2])


class SparseGradient(SparseAttention):
    grad: Tensor
    d_query: Out
    d_key: Out
    d_value: Out | None
    d_query_rope: Out | None = None
    d_key_rope: Out | None = None

    def check(self) -> None:
        super().check()
        require_gradients((self.grad, self.out), (self.d_query, self.query), (self.d_key, self.key))
