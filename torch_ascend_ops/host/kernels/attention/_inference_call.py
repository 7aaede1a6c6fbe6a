"""One call of attention for inference: its layouts, lengths, masks and kinds of cache."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...math import paging
from ...math.attention import Attention
from ...math.attention_terms import COMPRESSED, SparseMode, by_head, size, spans
from ...math.cache_scales import CacheScale, Granularity, as_float, unpacked, widths
from ...math.outputs import clear
from ...math.quantization import decode, encode, store_quantized
from .. import Ints, Maybe, Out, require, store, wide
from .._phases import Phases

_LAYOUTS = (
    *("BSH", "BSND", "BNSD", "NSD", "TND", "NTD", "BNSD_BSND", "BSH_BNSD", "BSND_BNSD"),
    *("BSH_NBSD", "BSND_NBSD", "BNSD_NBSD", "TND_NTD", "NTD_TND"),
)
_NOTHING = torch.empty(0)


class _Sequence(NamedTuple):
    number: int
    # Its place in a batch, which packed sequences share.
    batch: slice
    rows: slice
    columns: slice


def _cropped(tensor: Tensor, *parts: slice) -> Tensor:
    """Those parts of its last dimensions, except where it broadcasts."""
    for dim, part in zip(range(-1, -tensor.dim() - 1, -1), reversed(parts), strict=False):
        if tensor.shape[dim] != 1:
            require(
                part.stop <= tensor.shape[dim],
                f"a mask or pse_shift of shape {list(tensor.shape)} does not cover the scores",
            )
            tensor = tensor.narrow(dim, part.start, size(part))
    return tensor


def _unpadded(span: slice, total: int, padding: Maybe) -> slice:
    """With a padding size, a sequence ends that far from the right, and is padded on the left."""
    if padding is None:
        return span
    stop = total - max(0, int(padding.flatten()[0]))
    return slice(stop - size(span), stop) if stop >= size(span) else slice(0, 0)


@dataclasses.dataclass(kw_only=True)
class InferenceCall:
    """Every parameter that any of the operators has."""

    query: Tensor
    # An operator has these two, or two lists: of one tensor, or of one for each sequence.
    key: Tensor = _NOTHING
    value: Tensor = _NOTHING
    keys: list[Tensor] = dataclasses.field(default_factory=list)
    values: list[Tensor] = dataclasses.field(default_factory=list)
    query_rope: Maybe = None
    key_rope: Maybe = None
    key_prefix: Maybe = None
    value_prefix: Maybe = None
    prefix_length: Ints = None
    block_table: Maybe = None
    block_size: int = 0
    query_lengths: Ints = None
    key_lengths: Ints
    query_padding: Maybe = None
    key_padding: Maybe = None
    heads: int
    key_heads: int
    layout: str
    scale: float
    pse: Maybe
    sink: Maybe = None
    mask: Maybe
    sparse_mode: int = SparseMode.DEFAULT
    pre_tokens: int = 0
    next_tokens: int = 0
    # With an int8 query: after the first product, before the second, and after it.
    dequant1: Maybe
    quant1: Maybe
    dequant2: Maybe
    # For a quantised output.
    quant2: Maybe
    quant_offset2: Maybe
    # For a quantised cache: the key's and the value's stacked, or each apart.
    antiquant: Maybe = None
    antiquant_offset: Maybe = None
    antiquant_mode: int = 0
    key_antiquant: Maybe = None
    key_offset: Maybe = None
    key_antiquant_mode: int = 0
    value_antiquant: Maybe = None
    value_offset: Maybe = None
    value_antiquant_mode: int = 0
    query_dequant: Maybe = None
    query_quant_mode: int = 0
    # torch_npu never sets these three.
    query_start: Ints = None
    key_start: Ints = None
    pse_type: int = 0
    # CANN reserves the first. The second chooses a precision, and here it is always float32.
    key_rope_antiquant: Maybe = None
    inner_precise: int
    wants_lse: bool = False
    out: Out
    lse: Out | None = None

    def __post_init__(self) -> None:
        require(self.layout in _LAYOUTS, f"the layout is {self.layout!r}, not one of {_LAYOUTS}")
        self.layout, _, out_layout = self.layout.partition("_")
        self.is_packed = "T" in self.layout
        self.keys, self.values = self.keys or [self.key], self.values or [self.value]
        self.key, self.value = self.keys[0], self.values[0]
        self.queries = by_head(self.query, self.layout, self.heads)
        self.results = by_head(self.out, out_layout or self.layout, self.heads)
        self.is_one_token = self.queries.shape[2] == 1 and not self.is_packed

    def _as_pages(self, cache: Tensor) -> Tensor:
        require(3 <= cache.dim() <= 5, f"a paged cache has 3 to 5 dimensions, not {cache.dim()}")
        pages = paging.slots_inside(cache)
        require(
            pages.shape[1] == self.block_size,
            f"block_size is {self.block_size}, but a cache of shape {list(cache.shape)} has blocks "
            f"of {pages.shape[1]}; it is [blocks, block_size, N x D] or [blocks, N, block_size, D]",
        )
        return pages

    @functools.cached_property
    def cache_heads(self) -> int:
        """What the key's shape says, which `key_heads` should repeat."""
        if self.key.dim() == 3 and (self.block_table is not None or "H" in self.layout):
            return max(1, self.key.shape[2] * widths(self.key) // max(1, self.queries.shape[3]))
        if self.block_table is not None:
            return self.key.shape[1]
        return by_head(self.key, self.layout, 1).shape[1]

    def cache_shape(self, cache: Tensor) -> tuple[int, ...]:
        """As BNSD, with int4 unpacked. A paged cache is as long as its table allows."""
        if self.block_table is None:
            *sizes, dim = by_head(cache, self.layout, self.cache_heads).shape
        else:
            require(self.block_table.dim() == 2, "the block table must have 2 dimensions")
            batch, blocks = self.block_table.shape
            sizes = [batch, self.cache_heads, blocks * self.block_size]
            dim = paging.features(self._as_pages(cache)) // self.cache_heads
        return (*sizes, dim * widths(cache))

    def _padded_spans(self, name: str, given: Ints, limits: list[int]) -> list[slice]:
        """One length stands for all."""
        lengths = (given * len(limits) if len(given) == 1 else given) if given else limits
        require(
            len(lengths) >= len(limits)
            and all(0 <= length <= limit for length, limit in zip(lengths, limits, strict=False)),
            f"the {name} lengths are {given}; {len(limits)} sequences have room for "
            f"{max(limits, default=0)} each",
        )
        return [slice(0, length) for length in lengths[: len(limits)]]

    def _sequences(self) -> list[_Sequence]:
        batch, _, length, _ = self.queries.shape
        if self.is_packed:
            all_rows = spans(self.query_lengths, length)
        else:
            given = None if self.is_one_token else self.query_lengths
            all_rows = self._padded_spans("query", given, [length] * batch)
        shapes = [self.cache_shape(key) for key in self.keys]
        limits = [shape[2] for shape in shapes for _ in range(shape[0])]
        if self.block_table is not None:
            require(self.key_lengths, "a paged cache needs the keys' lengths")
            all_columns = self._padded_spans("key", self.key_lengths, limits[: len(all_rows)])
        elif self.is_packed:
            all_columns = spans(self.key_lengths, limits[0])
        else:
            all_columns = self._padded_spans("key", self.key_lengths, limits)
        require(
            len(all_rows) == len(all_columns),
            f"the query has {len(all_rows)} sequences, and the key {len(all_columns)}",
        )
        return [
            _Sequence(number, slice(None) if self.is_packed else slice(number, number + 1), *pair)
            for number, pair in enumerate(zip(all_rows, all_columns, strict=True))
        ]

    def _scales(self) -> tuple[CacheScale | None, CacheScale | None]:
        """The key's and the value's. Those given apart win."""
        given = [
            (self.key_antiquant, self.key_offset, self.key_antiquant_mode),
            (self.value_antiquant, self.value_offset, self.value_antiquant_mode),
        ]
        if self.key_antiquant is None and self.antiquant is not None:
            require(len(self.antiquant) == 2, "antiquant_scale stacks the key's and the value's")
            offsets = (None, None) if self.antiquant_offset is None else self.antiquant_offset
            pairs = zip(self.antiquant, offsets, strict=True)
            given = [(scale, offset, self.antiquant_mode) for scale, offset in pairs]
        key, value = (
            None if scale is None else CacheScale(scale, offset, Granularity.of(mode))
            for scale, offset, mode in given
        )
        return key, value

    def _check(self, scales: tuple[CacheScale | None, CacheScale | None]) -> None:
        if self.query_start or self.key_start or self.pse_type:
            raise NotImplementedError("the host runtime generates no pse for inference")
        for names, first, second in (
            ("query_rope and key_rope", self.query_rope, self.key_rope),
            ("the two shared prefixes", self.key_prefix, self.value_prefix),
            ("the key's and the value's scales", *scales),
        ):
            require((first is None) == (second is None), f"{names} must be given together")
        query, key = self.queries.shape, self.cache_shape(self.key)
        value = self.cache_shape(self.value)
        require(query[1] == self.heads, f"head_num is {self.heads}, but the query has {query[1]}")
        require(
            query[3] == key[3] and key[:3] == value[:3] and key[1] and self.heads % key[1] == 0,
            f"query, key and value do not fit; as BNSD, they are {[*map(list, (query, key, value))]}",
        )
        require(
            self.results.shape == (*query[:3], value[3]) or not self.value.numel(),
            f"the output cannot have shape {list(self.out.shape)}",
        )
        if self.query_rope is not None and self.key_rope is not None:
            rope = by_head(self.query_rope, self.layout, self.heads).shape
            require(
                rope[:3] == query[:3] and self.cache_shape(self.key_rope) == (*key[:3], rope[3]),
                "query_rope and key_rope must be like the query and the key, with one last size",
            )
        is_plain = self.query.element_size() > 1
        if self.key.dtype != self.value.dtype or not (
            scales[0] or self.key.dtype == self.query.dtype
        ):
            raise TypeError("query, key and value must have one dtype, unless the cache has scales")
        require(
            is_plain or self.query_dequant is not None or self.dequant1 is not None,
            f"a query of {self.query.dtype} needs its scales",
        )
        require(
            not is_plain
            or all(x is None for x in (self.dequant1, self.dequant2, self.query_dequant)),
            f"a query of {self.query.dtype} takes no dequantisation scale",
        )
        require(self.quant2 is not None or self.quant_offset2 is None, "an offset needs its scale")

    def _masking(self, at: _Sequence, prefix: int) -> dict[str, Any]:
        # Packed sequences each start at the mask's corner. Padded ones lie where they are.
        rows = slice(0, size(at.rows)) if self.is_packed else at.rows
        start = 0 if self.is_packed else at.columns.start
        columns = slice(start, start + prefix + size(at.columns))
        own, mask = slice(at.number, at.number + 1), self.mask
        options: dict[str, Any] = {}
        if self.pse is not None:
            options["bias"] = _cropped(self.pse, own, slice(0, self.heads), rows, columns)
        if mask is None:
            return options
        mode = SparseMode(self.sparse_mode)
        if mode == SparseMode.TREE:
            count = size(rows)
            require(count <= size(columns), "with a tree mask, no query may be longer than its key")
            if self.is_packed:
                earlier = spans(self.query_lengths, self.queries.shape[2])[: at.number]
                skipped = sum(size(each) ** 2 for each in earlier)
                mask = mask.narrow(0, skipped, count**2).view(1, count, count)
            return options | {"tree": _cropped(mask, own, rows, rows)}
        if not mode.is_dense and not (self.is_one_token and mask.shape[-2:] != COMPRESSED):
            mode.check_compressed(mask)
            band = mode.band(size(rows), size(columns), self.pre_tokens, self.next_tokens)
            return options | {"band": band}
        if mask.dim() == 3 or (mask.dim() == 2 and self.is_one_token):
            # Its first dimension is the batch.
            mask = mask[:, None] if mask.dim() == 3 else mask[:, None, None]
        return options | {"hidden": _cropped(mask, own, slice(0, self.heads), rows, columns)}

    def _tokens(self, caches: list[Tensor], prefix: Maybe, at: _Sequence) -> Tensor:
        if self.block_table is not None:
            pages, table = self._as_pages(caches[0]), self.block_table[at.number]
            tokens = paging.read_by_head(pages, table, at.columns, self.cache_heads)
        else:
            cache, batch = (caches[at.number], slice(None)) if caches[1:] else (caches[0], at.batch)
            tokens = by_head(cache, self.layout, self.cache_heads)[batch, :, at.columns]
        if prefix is not None:
            shared = by_head(prefix, self.layout, self.cache_heads)[:, :, : self._prefix_length()]
            return torch.cat([unpacked(shared), unpacked(tokens)], 2)
        return unpacked(tokens)

    def _prefix_length(self) -> int:
        if self.key_prefix is None:
            return 0
        room = by_head(self.key_prefix, self.layout, self.cache_heads).shape[2]
        return size(self._padded_spans("shared prefix", self.prefix_length, [room])[0])

    def _operands(
        self, at: _Sequence, scales: tuple[CacheScale | None, CacheScale | None]
    ) -> list[Tensor]:
        def of_query(tensor: Tensor) -> Tensor:
            return by_head(tensor, self.layout, self.heads)[at.batch, :, at.rows]

        query = unpacked(self.queries[at.batch, :, at.rows])
        key = self._tokens(self.keys, self.key_prefix, at)
        value = self._tokens(self.values, self.value_prefix, at)
        if self.query_rope is not None and self.key_rope is not None:
            # Where they are quantised, the scales cover these too: the MLA prologue allows for that.
            query = torch.cat([query, wide(of_query(self.query_rope))], -1)
            key = torch.cat([key, self._tokens([self.key_rope], None, at)], -1)
        if self.query_dequant is not None:
            scale = self.query_dequant
            if scale.numel() > 1:
                scale = of_query(scale.reshape(*self.query.shape[:-1], -1))
            query = query * scale
        if scales[0] and scales[1]:
            tokens = slice(at.columns.start, at.columns.start + key.shape[2])
            key = scales[0].restored(key, at.number, tokens, self.block_table)
            value = scales[1].restored(value, at.number, tokens, self.block_table)
        return [query, key, value]

    def _round_weights(self, weights: Tensor) -> Tensor:
        scale = as_float(self.quant1)
        rounded = decode(encode(weights * scale, self.value.dtype))
        # The scale after the second product undoes this one, where the call has it.
        return rounded / scale if self.dequant2 is None else rounded * as_float(self.dequant2)

    def _attend(self, operands: list[Tensor], options: dict[str, Any], at: _Sequence) -> Tensor:
        query, key, value = operands
        if (tree := options.pop("tree", None)) is not None:
            options["hidden"] = torch.nn.functional.pad(tree, (key.shape[2] - tree.shape[-1], 0))
        if self.quant1 is not None or self.dequant2 is not None:
            options["round_weights"] = self._round_weights
        scale = self.scale * as_float(self.dequant1)
        attention = Attention(
            query, key, value, scale, scales_bias=False, sink=self.sink, **options
        )
        out = self.results[at.batch, :, at.rows]
        if self.quant2 is None:
            return attention.infer(out)
        exact = torch.empty(out.shape, dtype=torch.float32)
        lse = attention.infer(exact)
        shape = (self.heads, 1, -1) if self.quant2.numel() > 1 else (1,)
        exact *= self.quant2.reshape(shape)
        if self.quant_offset2 is not None:
            exact += self.quant_offset2.reshape(shape)
        store_quantized(out, exact)
        return lse

    def run(self) -> Phases:
        scales, sequences, prefix = self._scales(), self._sequences(), self._prefix_length()
        self._check(scales)
        for at in sequences:
            self._masking(at, prefix)
        yield
        clear(self.out)
        lse = torch.full((*self.queries.shape[:3], 1), torch.inf, dtype=torch.float32)
        for at in sequences:
            rows, columns = at.rows, at.columns
            if self.query_lengths and not self.is_one_token:
                rows = _unpadded(rows, self.queries.shape[2], self.query_padding)
            if self.key_lengths and self.key_padding is not None:
                columns = _unpadded(columns, self.cache_shape(self.key)[2], self.key_padding)
            placed = at._replace(rows=rows, columns=columns)
            if size(rows) and prefix + size(columns):
                options = self._masking(placed, prefix)
                lse[at.batch, :, rows] = self._attend(
                    self._operands(placed, scales), options, placed
                )
        if self.wants_lse and self.lse is not None:
            store(self.lse, lse[0].transpose(0, 1) if self.is_packed else lse)
