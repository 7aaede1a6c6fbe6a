"""CANN's conventions that attention for training and for inference share."""

from __future__ import annotations

import enum
import itertools

from torch import Tensor

from ..._cann.checks import require
from ..._cann.types import Ints
from .attention import Band

# The triangle that stands for a causal mask of any size.
COMPRESSED = (2048, 2048)
# For a prefix, a rectangle follows it.
_COMPRESSED_PREFIX = (3072, 2048)


class SparseMode(enum.IntEnum):
    DEFAULT = 0
    WHOLE_MASK = 1
    CAUSAL_FROM_TOP_LEFT = 2
    CAUSAL_FROM_BOTTOM_RIGHT = 3
    BAND = 4
    PREFIX = 5
    COMPRESSED_PREFIX = 6
    # One packed sequence, the last or the first, was cut between devices and is a band.
    BOTTOM_RIGHT_THEN_BAND = 7
    BAND_THEN_TOP_LEFT = 8
    # The mask is among the new tokens, which see all the old ones.
    TREE = 9

    @property
    def is_dense(self) -> bool:
        return self in (SparseMode.DEFAULT, SparseMode.WHOLE_MASK, SparseMode.PREFIX)

    def check_compressed(self, mask: Tensor) -> None:
        shape = _COMPRESSED_PREFIX if self == SparseMode.COMPRESSED_PREFIX else COMPRESSED
        require(
            mask.shape[-2:] == shape,
            f"sparse mode {self.value} needs a {list(shape)} mask, not {list(mask.shape)}",
        )

    def band(self, rows: int, columns: int, before: int, after: int) -> Band:
        if self == SparseMode.BAND:
            return Band.around(columns - rows, before, after)
        is_from_top = self in (SparseMode.CAUSAL_FROM_TOP_LEFT, SparseMode.BAND_THEN_TOP_LEFT)
        return Band(last=0 if is_from_top else columns - rows)


def by_head(tensor: Tensor, layout: str, heads: int) -> Tensor:
    """A view as BNSD. Packed sequences are a batch of one. Only a layout with an H needs `heads`."""
    require(
        tensor.dim() == len(layout),
        f"a tensor of shape {list(tensor.shape)} does not have layout {layout}",
    )
    letters = layout.replace("T", "S")
    if "H" in letters:
        tensor, letters = tensor.unflatten(-1, (heads, -1)), letters.replace("H", "ND")
    if "B" not in letters:
        tensor, letters = tensor[None], f"B{letters}"
    return tensor.permute(*map(letters.index, "BNSD"))


def spans(ends: Ints, length: int) -> list[slice]:
    """Where packed sequences lie. Zeros at the end stand for sequences that take no part."""
    given = ends or []
    used = len(list(itertools.dropwhile(lambda end: end == 0, reversed(given))))
    totals = given[:used] + [max(given, default=0)] * (len(given) - used)
    found = [slice(*pair) for pair in itertools.pairwise([0, *totals])]
    require(
        found and totals[-1] <= length and all(span.start <= span.stop for span in found),
        f"sequence lengths must be running totals up to {length}, not {ends}",
    )
    return found


def size(span: slice) -> int:
    return span.stop - span.start
