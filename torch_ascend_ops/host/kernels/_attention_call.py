"""Reads CANN's conventions for attention: layouts, packed sequences, sparse modes and dropout."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ._attention import Attention
from ._seeding import generator_at

# The side of the triangle that stands for a causal mask of any size.
_COMPRESSED_SIDE = 2048


class SparseMode(enum.IntEnum):
    DEFAULT = 0
    WHOLE_MASK = 1
    CAUSAL_FROM_TOP_LEFT = 2
    CAUSAL_FROM_BOTTOM_RIGHT = 3
    BAND = 4
    PREFIX = 5


def _spans(ends: list[int], length: int) -> list[slice]:
    spans = [slice(*pair) for pair in itertools.pairwise([0, *ends])]
    if not spans or ends[-1] > length or any(span.start > span.stop for span in spans):
        raise ValueError(f"sequence lengths must be running totals up to {length}, not {ends}")
    return spans


@dataclass(frozen=True)
class AttentionCall:
    query: Tensor
    key: Tensor
    value: Tensor
    bias: Tensor | None
    drop_mask: Tensor | None
    mask: Tensor | None
    scale: float
    keep_prob: float
    pre_tokens: int
    next_tokens: int
    heads: int
    layout: str
    sparse_mode: int
    # Where each of the packed sequences of layout TND ends.
    query_ends: list[int] | None = None
    key_ends: list[int] | None = None
    # "same_as_input" for statistics laid out TND; otherwise each sequence's are [head, row].
    statistics_layout: str | None = None
    # The seed and offset from which Ascend950 draws its own dropout mask.
    random_state: tuple[int, int] = (0, 0)

    def _by_head(self, tensor: Tensor, heads: int) -> Tensor:
        match self.layout.upper():
            case "BNSD":
                return tensor
            case "BSND":
                return tensor.transpose(1, 2)
            case "BSH":
                return tensor.unflatten(2, (heads, -1)).transpose(1, 2)
            case "SBH":
                return tensor.unflatten(2, (heads, -1)).permute(1, 2, 0, 3)
            case "TND":
                return tensor.transpose(0, 1)[None]
        raise ValueError(f"the layout is {self.layout!r}, not BNSD, BSND, BSH, SBH or TND")

    def _like_query(self, tensor: Tensor, rows: slice) -> Tensor:
        by_head = self._by_head(tensor, self.heads)
        if by_head.shape[1] != self.heads:
            raise ValueError(f"head_num is {self.heads}, but the query has {by_head.shape[1]}")
        return by_head[:, :, rows]

    def _like_key(self, tensor: Tensor, columns: slice) -> Tensor:
        # Only the layouts with an H need this count.
        heads = self.key.shape[-1] * self.heads // max(1, self.query.shape[-1])
        return self._by_head(tensor, heads)[:, :, columns]

    def _statistics(self, tensor: Tensor, rows: slice) -> Tensor:
        if self.layout.upper() != "TND":
            return tensor
        if self.statistics_layout == "same_as_input":
            return self._like_query(tensor, rows)
        return tensor[rows].view(1, self.heads, rows.stop - rows.start, tensor.shape[-1])

    def _hidden(self, rows: int, columns: int) -> Tensor | None:
        if self.mask is None:
            return None
        if self.mask.dtype not in (torch.bool, torch.uint8):
            raise TypeError(f"the mask cannot be {self.mask.dtype}; CANN takes bool or uint8")
        mode = SparseMode(self.sparse_mode)
        if mode in (SparseMode.DEFAULT, SparseMode.WHOLE_MASK, SparseMode.PREFIX):
            is_packed = self.layout.upper() == "TND"
            return (self.mask[..., :rows, :columns] if is_packed else self.mask).bool()
        if self.mask.shape[-2:] != (_COMPRESSED_SIDE, _COMPRESSED_SIDE):
            raise ValueError(
                f"sparse mode {mode.value} needs a [2048, 2048] mask, not {list(self.mask.shape)}"
            )
        everything = self.mask.new_ones(rows, columns, dtype=torch.bool)
        diagonal = 0 if mode == SparseMode.CAUSAL_FROM_TOP_LEFT else columns - rows
        if mode != SparseMode.BAND:
            return everything.triu_(diagonal + 1)
        later = everything.triu(diagonal + min(self.next_tokens, rows) + 1)
        return later | everything.tril(diagonal - min(self.pre_tokens, columns) - 1)

    def _kept(self, count: int, start: int, generator: torch.Generator) -> Tensor:
        if self.drop_mask is None:
            return torch.rand(count, generator=generator) < self.keep_prob
        bits = np.unpackbits(
            self.drop_mask[start // 8 :].numpy(), None, start % 8 + count, "little"
        )
        return torch.from_numpy(bits[start % 8 :])

    def _sequences(self) -> Iterator[tuple[Attention, slice, slice]]:
        """The whole batch, or each packed sequence, with its rows and columns."""
        spans = [(slice(None), slice(None))]
        if self.layout.upper() == "TND":
            query_spans = _spans(self.query_ends or [], len(self.query))
            spans = list(zip(query_spans, _spans(self.key_ends or [], len(self.key)), strict=True))
            if self.bias is not None:
                raise NotImplementedError("the host runtime takes no pse with layout TND")
        drops = self.keep_prob < 1 and not self.query.is_meta
        generator = generator_at(*self.random_state) if drops else None
        drawn = 0
        for rows, columns in spans:
            query = self._like_query(self.query, rows)
            key, value = self._like_key(self.key, columns), self._like_key(self.value, columns)
            kept = None
            if generator is not None:
                shape = torch.Size((*query.shape[:3], key.shape[2]))
                kept = self._kept(shape.numel(), drawn, generator).view(shape)
                drawn += shape.numel()
            masks = self.bias, self._hidden(query.shape[2], key.shape[2]), kept
            yield Attention(query, key, value, self.scale, *masks, self.keep_prob), rows, columns

    def _clear_unused(self, tensor: Tensor, ends: list[int] | None) -> None:
        if ends and self.layout.upper() == "TND":
            tensor[ends[-1] :].zero_()

    # Building an Attention checks it, so phase 1, on meta tensors, can skip the arithmetic.
    def forward(self, row_max: Tensor, row_sum: Tensor, out: Tensor) -> None:
        for attention, rows, _ in self._sequences():
            statistics = self._statistics(row_max, rows), self._statistics(row_sum, rows)
            if not out.is_meta:
                attention.forward(self._like_query(out, rows), *statistics)
        for tensor in (row_max, row_sum, out):
            self._clear_unused(tensor, self.query_ends)

    def backward(
        self,
        grad: Tensor,
        row_max: Tensor,
        row_sum: Tensor,
        out: Tensor,
        d_query: Tensor,
        d_key: Tensor,
        d_value: Tensor,
        d_bias: Tensor | None,
    ) -> None:
        for attention, rows, columns in self._sequences():
            saved = (
                self._like_query(grad, rows),
                self._statistics(row_max.contiguous(), rows),
                self._statistics(row_sum.contiguous(), rows),
                self._like_query(out, rows),
            )
            gradients = (
                self._like_query(d_query, rows),
                self._like_key(d_key, columns),
                self._like_key(d_value, columns),
                None if self.bias is None else d_bias,
            )
            if not out.is_meta:
                attention.backward(*saved, gradients)
        self._clear_unused(d_query, self.query_ends)
        self._clear_unused(d_key, self.key_ends)
        self._clear_unused(d_value, self.key_ends)
