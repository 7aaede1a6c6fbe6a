"""CANN's conventions that the attention operators share: layouts, sparse modes and masks."""

from __future__ import annotations

import enum
from typing import NamedTuple

from torch import Tensor

from ...lengths import size
from .. import Broken, Faults, Maybe, require, untileable

# The triangle that stands for a causal mask of any size.
COMPRESSED = (2048, 2048)
# For a prefix, a rectangle follows it.
_COMPRESSED_PREFIX = (3072, 2048)
_UNBOUNDED = 2**40


class Sizes(NamedTuple):
    """Of a query, key or value, as BNSD. Packed sequences, layout TND, count as a batch of one."""

    batch: int
    heads: int
    length: int
    head_size: int

    @classmethod
    def of(cls, tensor: Tensor, layout: str, heads: int) -> Sizes:
        """Only a layout with an H needs `heads`."""
        if tensor.dim() != len(layout):
            raise ValueError(
                f"a tensor of shape {list(tensor.shape)} does not have layout {layout}"
            )
        sizes = dict(zip(layout.replace("T", "S"), tensor.shape, strict=True))
        if "H" in sizes:
            require(heads > 0 == sizes["H"] % heads, f"{sizes['H']} features are not {heads} heads")
            sizes |= {"N": heads, "D": sizes["H"] // heads}
        return cls(sizes.get("B", 1), sizes["N"], sizes["S"], sizes["D"])


def check_fit(query: Sizes, key: Sizes, value: Sizes, heads: int) -> None:
    require(query.heads == heads, f"head_num is {heads}, but the query has {query.heads}")
    require(
        query.head_size == key.head_size
        and key[:3] == value[:3]
        and key.heads > 0 == heads % key.heads,
        f"query, key and value do not fit; as BNSD, they are {[*map(list, (query, key, value))]}",
    )


def require_together(names: str, first: object, second: object) -> None:
    require((first is None) == (second is None), f"{names} must be given together")


def at_most(subject: str, value: int, most: int, remedy: str = "") -> Faults:
    if value > most:
        yield untileable(f"{subject} is {value}; the limit is {most}", remedy)


class Sequence(NamedTuple):
    """The queries and keys of one sequence, or of a whole batch whose sequences are alike."""

    number: int
    rows: slice
    columns: slice

    @property
    def shape(self) -> tuple[int, int]:
        return size(self.rows), size(self.columns)


def paired(all_rows: list[slice], all_columns: list[slice]) -> list[Sequence]:
    require(
        len(all_rows) == len(all_columns),
        f"the query has {len(all_rows)} sequences, and the key {len(all_columns)}",
    )
    return list(map(Sequence, range(len(all_rows)), all_rows, all_columns))


class Band(NamedTuple):
    """Row r sees columns r + first to r + last, and a prefix of the columns."""

    first: int = -_UNBOUNDED
    last: int = _UNBOUNDED
    # Its length, for each sequence of the batch.
    prefixes: tuple[int, ...] = ()


class Masking(NamedTuple):
    """What is added to the scores, and which of them are hidden. The tensors broadcast to them."""

    bias: Maybe = None
    hidden: Maybe = None
    band: Band = Band()


def cropped(tensor: Tensor, *parts: slice) -> Tensor:
    """Those parts of a mask's last dimensions, except where it broadcasts."""
    for dim, part in zip(range(-1, -tensor.dim() - 1, -1), reversed(parts), strict=False):
        if tensor.shape[dim] != 1:
            require(
                part.stop <= tensor.shape[dim],
                f"a mask or pse_shift of shape {list(tensor.shape)} does not cover the scores",
            )
            tensor = tensor.narrow(dim, part.start, size(part))
    return tensor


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

    def compressed_mask(self, mask: Tensor) -> Faults:
        """The mode alone says what is hidden, but a card still copies from the mask."""
        shape = _COMPRESSED_PREFIX if self == SparseMode.COMPRESSED_PREFIX else COMPRESSED
        if mask.shape[-2:] != shape:
            needs = f"a {list(shape)} mask, not {list(mask.shape)}"
            yield Broken(f"sparse mode {self.value} needs {needs}")

    def band(self, rows: int, columns: int, before: int, after: int) -> Band:
        diagonal = columns - rows
        if self == SparseMode.BAND:
            return Band(diagonal - min(before, _UNBOUNDED), diagonal + min(after, _UNBOUNDED))
        is_from_top = self in (SparseMode.CAUSAL_FROM_TOP_LEFT, SparseMode.BAND_THEN_TOP_LEFT)
        return Band(last=0 if is_from_top else diagonal)

    def hides_every_key(self, rows: int, columns: int, before: int, after: int) -> bool:
        """On a card the default mode has a band too, which starts at the top left."""
        if self not in (SparseMode.DEFAULT, SparseMode.BAND):
            return False
        shift = columns - rows if self == SparseMode.BAND else 0
        return before + after < 0 or shift - before >= columns or -after - shift >= rows
