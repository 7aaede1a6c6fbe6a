"""What the families of rules share."""

from __future__ import annotations

from typing import NamedTuple

from torch import Tensor

from .. import Broken, Chip, Status

ON_910B = (Chip.ASCEND910B,)
ON_310P = (Chip.ASCEND310P,)
BELOW_950 = (Chip.ASCEND910B, Chip.ASCEND310P)
ABOVE_310P = (Chip.ASCEND910B, Chip.ASCEND950)


def untileable(rule: str, remedy: str = "") -> Broken:
    """A limit of the tiling step, which divides the work among the chip's cores."""
    return Broken(rule, remedy, Status.TILING_ERROR)


class Sizes(NamedTuple):
    """Of a query, key or value. Packed sequences, layout TND, count as a batch of one."""

    batch: int
    heads: int
    length: int
    head_size: int


def _sizes(tensor: Tensor, layout: str, heads: int) -> Sizes:
    size = dict(zip(layout.upper().replace("T", "S"), tensor.shape, strict=False))
    if "H" in size:
        return Sizes(size["B"], heads, size["S"], size["H"] // max(1, heads))
    return Sizes(size.get("B", 1), size["N"], size["S"], size["D"])


def attention_sizes(
    query: Tensor, key: Tensor, value: Tensor, layout: str, heads: int
) -> tuple[Sizes, Sizes, Sizes]:
    # Only the layouts with an H need this count.
    key_heads = key.shape[-1] * heads // max(1, query.shape[-1])
    return (
        _sizes(query, layout, heads),
        _sizes(key, layout, key_heads),
        _sizes(value, layout, key_heads),
    )


def empty_band(pre: int, following: int, rows: int, columns: int, *, from_end: bool) -> bool:
    """Whether no query sees a key. The band starts at the top left, or else the bottom right."""
    shift = columns - rows if from_end else 0
    return pre + following < 0 or shift - pre >= columns or -following - shift >= rows
