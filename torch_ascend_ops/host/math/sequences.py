"""Where packed sequences lie, as ranges."""

import itertools
from collections.abc import Sequence

from ..._cann.checks import require


def lengths_from(ends: Sequence[int]) -> list[int]:
    return [end - start for start, end in itertools.pairwise([0, *ends])]


def spans_of(lengths: Sequence[int], room: int) -> list[range]:
    require(min(lengths, default=0) >= 0, f"the sequences cannot have lengths {list(lengths)}")
    require(
        sum(lengths) <= room, f"the sequences have {sum(lengths)} tokens, and the tensor {room}"
    )
    return [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]
