"""Where the tokens of a batch's sequences lie: padded, packed end to end, or in a paged cache."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from ..._cann.checks import require

# Subscripts of a tensor's leading dimensions.
Index = tuple[Any, ...]
Lengths = Tensor | list[int] | None


def lengths_from(ends: Sequence[int]) -> list[int]:
    return [end - start for start, end in itertools.pairwise([0, *ends])]


def spans_of(lengths: Sequence[int], room: int) -> list[range]:
    require(min(lengths, default=0) >= 0, f"the sequences cannot have lengths {list(lengths)}")
    require(
        sum(lengths) <= room, f"the sequences have {sum(lengths)} tokens, and the tensor {room}"
    )
    return [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]


def check_layout(name: str, tensor: Tensor, layout: str, lengths: Lengths) -> None:
    """What can be said without reading the lengths."""
    ranks = {"BSND": 4, "TND": 3, "PA_BSND": 4}
    require(layout in ranks, f"{name} cannot have layout {layout}")
    require(tensor.dim() == ranks[layout], f"{name} has rank {tensor.dim()}, and layout {layout}")
    has_lengths = lengths is not None and len(lengths) > 0
    require(layout == "BSND" or has_lengths, f"layout {layout} needs the lengths of {name}")


def check_layouts(
    tensors: tuple[Tensor, Tensor],
    layouts: tuple[str, str],
    lengths: tuple[Lengths, Lengths],
    table: Tensor | None,
) -> None:
    """Of a query and a key."""
    for each in zip(("query", "key"), tensors, layouts, lengths, strict=True):
        check_layout(*each)
    is_paged = layouts[1] == "PA_BSND"
    require(is_paged != (layouts[0] == layouts[1]), "query and key cannot have these layouts")
    require(is_paged == (table is not None), "blockTable goes with layout PA_BSND")


@dataclass(frozen=True)
class Sequences:
    lengths: list[int]
    # If they are packed.
    starts: list[int] | None = None
    # If they are paged.
    table: Tensor | None = None
    block_size: int = 0

    @classmethod
    def of(
        cls,
        tensor: Tensor,
        layout: str,
        lengths: Lengths,
        table: Tensor | None = None,
        *,
        cumulative: bool = True,
    ) -> Sequences:
        """Most operators give the lengths of packed sequences as running totals."""
        given = lengths.tolist() if isinstance(lengths, Tensor) else lengths or []
        if layout == "TND":
            spans = spans_of(lengths_from(given) if cumulative else given, len(tensor))
            return cls([len(span) for span in spans], [span.start for span in spans])
        if table is None:
            count, room = tensor.shape[:2]
            given = given or [room] * count
        else:
            count, room = len(table), table.shape[1] * tensor.shape[1]
        require(len(given) == count, f"there are {len(given)} lengths for {count} sequences")
        require(all(0 <= each <= room for each in given), f"lengths {given} do not fit in {room}")
        return cls(given, table=table, block_size=tensor.shape[1])

    def rows(self, sequence: int, span: range) -> Index:
        if self.starts is None:
            return sequence, slice(span.start, span.stop)
        return (slice(self.starts[sequence] + span.start, self.starts[sequence] + span.stop),)

    def locate(self, sequence: int, positions: Tensor) -> Index:
        if self.table is not None:
            blocks = self.table[sequence][positions // self.block_size].long()
            require((blocks >= 0).all(), "the block table names a negative block")
            return blocks, positions % self.block_size
        if self.starts is None:
            return positions.new_full((1,), sequence), positions
        return (positions + self.starts[sequence],)
