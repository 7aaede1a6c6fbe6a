"""Native sparse attention (NSA): compress the keys, rank blocks by them, and attend to the best."""

from functools import cached_property, partial

from torch import Tensor

from ...lengths import spans_from
from .. import (
    UNPUBLISHED,
    Broken,
    Call,
    Faults,
    Ints,
    Maybe,
    Out,
    limit,
    reference_page,
    require,
    require_among,
    require_shape,
    up_to,
    within,
)
from ..attention.terms import SparseMode
from .terms import SparseAttention, SparseGradient, Tokens

_page = partial(reference_page, "ops-transformer")
_SELECTED_PAGE = _page("attention/nsa_selected_attention", "aclnnNsaSelectedAttention")
_RUNNING_TOTALS, _PLAIN_LENGTHS = 0, 1
_PACKED = None, "TND"


class _Compressing(Call):
    x: Tensor
    weight: Tensor
    lengths: list[int]
    layout: str | None
    size: int
    stride: int
    lengths_kind: int

    def check(self) -> None:
        require(min(self.stride, self.size) > 0, "the stride and the block size must be positive")
        require_shape("weight", self.weight, self.size, self.x.shape[-2])

    def _window_sizes(self, most: int) -> Faults:
        yield from within("the block size", self.size, up_to(most, 16))
        yield from within("the stride", self.stride, up_to(most, 16))
        yield from within("the head size", self.x.shape[-1], up_to(256, 16))

    @limit(source=UNPUBLISHED)
    def windows_leave_no_gap(self) -> Faults:
        if self.stride > self.size:
            yield Broken(f"the stride is {self.stride}, and the block size {self.size}")


class Compress(_Compressing, of="aclnnNsaCompress"):
    @cached_property
    def starts(self) -> list[int]:
        """Where each window starts."""
        spans, size = spans_from(self.lengths, len(self.x)), self.size
        return [at for span in spans for at in range(span.start, span.stop - size + 1, self.stride)]

    def check(self) -> None:
        require_among("the layout", self.layout, _PACKED)
        require(self.lengths_kind == _RUNNING_TOTALS, "the lengths must be running totals")
        Tokens(self.x, "TND", self.lengths).check("input")
        super().check()

    @limit(source=UNPUBLISHED)
    def every_token_is_used(self) -> Faults:
        if self.lengths[-1] != len(self.x):
            yield Broken(f"the sequences' lengths must end in {len(self.x)}")

    @limit(
        source=_page("attention/nsa_compress", "aclnnNsaCompress"), operators=["aclnnNsaCompress"]
    )
    def window_sizes(self) -> Faults:
        yield from self._window_sizes(128)
        yield from within("the number of heads", self.x.shape[-2], up_to(128))


class CompressBackward(Compress):
    prototypes = {"aclnnNsaCompressGrad": "grad x weight lengths size stride lengths_kind layout"}

    grad: Tensor

    def check(self) -> None:
        super().check()
        require_shape("the gradient", self.grad, len(self.starts), *self.x.shape[1:])


class CompressIntoCache(_Compressing):
    prototypes = {
        "aclnnNsaCompressWithCache": """
            x weight slots lengths table layout size stride lengths_kind page_size cache"""
    }

    slots: Tensor
    table: Maybe
    page_size: int
    cache: Out

    @property
    def tokens(self) -> Tokens:
        layout = "TND" if self.table is None else "PA_BSND"
        return Tokens(self.x, layout, self.lengths, self.table, has_totals=False)

    def check(self) -> None:
        require(self.lengths_kind == _PLAIN_LENGTHS, "the lengths must not be running totals")
        self.tokens.check("input")
        if self.table is None:
            require_among("the layout", self.layout, _PACKED)
        else:
            require(self.x.shape[1] == self.page_size, f"input's pages are not of {self.page_size}")
        super().check()
        require_shape("slotMapping", self.slots, len(self.lengths))
        require_shape("the cache", self.cache, len(self.cache), *self.x.shape[-2:])

    @limit(source=_page("attention/nsa_compress_with_cache", "aclnnNsaCompressWithCache"))
    def window_sizes(self) -> Faults:
        return self._window_sizes(64)


class _Nsa(SparseAttention):
    value: Tensor
    mask: Maybe
    key_lengths: list[int]
    heads: int
    # How many blocks of keys each query has chosen.
    count: int

    def check(self) -> None:
        super().check()
        require(self.query.shape[-2] == self.heads, f"query does not have {self.heads} heads")
        if self.chosen is not None:
            self.check_choice("topkIndices", self.chosen, self.count)

    @limit(
        source=_SELECTED_PAGE, operators=[f"aclnnNsaSelectedAttention{x}" for x in ("", "Infer")]
    )
    def selected_block_size(self) -> Faults:
        return within("the block size", self.block_size, up_to(128, 16))


class _Training(_Nsa):
    sparse_modes = 0, 2

    query_lengths: list[int]
    layout: str
    largest: Tensor
    total: Tensor

    @property
    def causal(self) -> int:
        """A card takes any mask to be the causal one, without reading it."""
        return SparseMode.DEFAULT if self.mask is None else SparseMode.CAUSAL_FROM_TOP_LEFT

    def check(self) -> None:
        require_among("the layout", self.layout, _PACKED)
        super().check()
        counts = len(self.query_lengths), len(self.key_lengths)
        require(counts[0] == counts[1], "query and key must have as many sequences")
        for statistic in (self.largest, self.total):
            require_shape("a softmax statistic", statistic, *self.query.shape[:-1], 8)


class _Decoding(_Nsa):
    """A few new tokens of each sequence, over a paged cache. CANN reserves the mask and mode."""

    has_totals = False

    table: Tensor
    query_lengths: Ints
    key_heads: int
    page_size: int
    out: Out

    def __post_init__(self) -> None:
        """Its tensors become views that have a dimension for the token and one for the head."""

        def by_head(tensor: Tensor, heads: int) -> Tensor:
            is_joined = tensor.dim() == 3 and heads > 0 == tensor.shape[2] % heads
            return tensor.unflatten(2, (heads, -1)) if is_joined else tensor

        require_among("the layout", self.layout, (None, "BSH", "BSND", "TND"))
        if self.layout == "BSH":
            require(self.query.dim() == self.out.dim() == 3, "layout BSH has 3 dimensions")
            self.query, self.out = by_head(self.query, self.heads), by_head(self.out, self.heads)
        self.key, self.value = (by_head(each, self.key_heads) for each in (self.key, self.value))
        self.layout, self.key_layout = "TND" if self.layout == "TND" else "BSND", "PA_BSND"
        if self.layout == "TND":
            self.query_lengths = self.query_lengths or [1] * len(self.table)
        self.sparse_mode = 0
        self.chosen = None if self.chosen is None else self._with_token(self.chosen)

    def _with_token(self, choice: Tensor) -> Tensor:
        """With one token a sequence, a choice may lack that dimension."""
        return choice[:, None] if 0 < choice.dim() < self.query.dim() else choice

    def check(self) -> None:
        require(self.mask is None, "attenMask must be NULL")
        super().check()
        pages = len(self.key), self.page_size, self.key_heads
        require_shape("key", self.key, *pages, self.key.shape[3])


class Ranking(_Nsa):
    """Its keys are windows of `size` tokens, compressed. It writes which blocks are `best`."""

    causal = SparseMode.DEFAULT

    # The blocks that must be chosen.
    forced: Maybe
    block_ends: Ints = None
    size: int
    stride: int
    best: Out

    def check(self) -> None:
        super().check()
        size, stride, block = self.size, self.stride, self.block_size
        fits = 0 < stride <= size <= block and block % stride == 0
        require(fits, f"blocks of {block} do not fit windows of {size} at a stride of {stride}")
        self.check_choice("topkIndices", self.best, self.count)

    @limit(source=UNPUBLISHED)
    def blocks_are_counted(self) -> Faults:
        if self.block_ends is not None and len(self.block_ends) != len(self.key_lengths):
            yield Broken("actualSelSeqKvLen needs one value a sequence")

    @limit(source=_page("attention/nsa_compress_attention", "aclnnNsaCompressAttention"))
    def window_sizes(self) -> Faults:
        yield from within("the compression's block size", self.size, up_to(128, 16))
        yield from within("the stride", self.stride, up_to(64, 16))
        yield from within("the selection's block size", self.block_size, up_to(128, 16))


class Rank(Ranking, _Training):
    prototypes = {
        "aclnnNsaCompressAttention": """
            query key value mask forced query_lengths key_lengths block_ends scale heads layout
            sparse_mode size stride block_size count largest total out best"""
    }
    sparse_modes = 0, 1

    block_ends: list[int]
    largest: Out
    total: Out
    out: Out


class RankWhileDecoding(Ranking, _Decoding):
    prototypes = {
        "aclnnNsaCompressAttentionInfer": """
            query key value mask table query_lengths key_lengths full_lengths forced heads key_heads
            block_size count size stride scale layout page_size sparse_mode out best"""
    }

    full_lengths: Ints

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.forced is None, "topKMask must be NULL")
        self.best = self._with_token(self.best)


class Selected(_Training):
    prototypes = {
        "aclnnNsaSelectedAttention": """
            query key value chosen mask query_lengths key_lengths scale heads layout sparse_mode
            block_size count largest total out"""
    }

    chosen: Tensor
    largest: Out
    total: Out
    out: Out

    @limit(source=_SELECTED_PAGE)
    def head_sizes(self) -> Faults:
        yield from within("the key's head size", self.key.shape[-1], [192])
        yield from within("the value's head size", self.value.shape[-1], [128])


class SelectedBackward(_Training, SparseGradient):
    prototypes = {
        "aclnnNsaSelectedAttentionGrad": """
            query key value out grad largest total chosen query_lengths key_lengths mask scale
            block_size count heads layout sparse_mode d_query d_key d_value"""
    }

    chosen: Tensor
    d_value: Out


class SelectedWhileDecoding(_Decoding):
    prototypes = {
        "aclnnNsaSelectedAttentionInfer": """
            query key value chosen mask table query_lengths key_lengths layout heads key_heads
            block_size count page_size scale sparse_mode out"""
    }
    causal = SparseMode.CAUSAL_FROM_BOTTOM_RIGHT

    chosen: Tensor
