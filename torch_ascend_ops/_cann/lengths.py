"""Where sequences, or groups of rows, lie when they are packed end to end.

CANN gives either their lengths, or their `ends`, which are running totals: lengths [2, 0, 3] have
ends [2, 2, 5]. Its pages say that ends never fall, so [2, 5, 0] is malformed. The one exception is
`padded` ends, on the page of npu_fusion_attention: there, zeros at the end stand for sequences that
take no part, and [2, 5, 0] means lengths [2, 3, 0]. Rows after the last end belong to no sequence.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from .checks import require


def lengths_from(ends: Sequence[int], *, padded: bool = False) -> list[int]:
    used = list(ends)
    while padded and used and not used[-1]:
        used.pop()
    lengths = [end - start for start, end in itertools.pairwise([0, *used])]
    require(min(lengths, default=0) >= 0, f"the lengths must be running totals, not {list(ends)}")
    return lengths + [0] * (len(ends) - len(used))


def spans_of(lengths: Sequence[int], room: int) -> list[slice]:
    """In a tensor that has `room` rows."""
    require(min(lengths, default=0) >= 0, f"the lengths cannot be {list(lengths)}")
    require(
        sum(lengths) <= room, f"the lengths add up to {sum(lengths)}, and there are {room} rows"
    )
    return [slice(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]


def spans_from(ends: Sequence[int], room: int, *, padded: bool = False) -> list[slice]:
    return spans_of(lengths_from(ends, padded=padded), room)


def size(span: slice) -> int:
    return span.stop - span.start
