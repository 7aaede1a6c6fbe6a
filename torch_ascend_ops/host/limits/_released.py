"""Reads released.tsv: the calls that release 0.1.0 took. It is history, so it never changes.

A call that ran in a release must go on running when we learn that a card refuses it. This record
tells such a call from one that never ran. It says nothing of CANN.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..._common.tensors import tensors_in
from ..._limits import Chip, Row


class Released(NamedTuple):
    # Of all its tensors. Empty if it had no limit.
    max_rank: str
    # Each is position:name:dtypes.
    limits: list[str]


@functools.cache
def _record() -> dict[str, Released]:
    lines = Path(__file__).with_name("released.tsv").read_text().splitlines()[1:]
    cells = (line.split("\t") for line in lines)
    return {operator: Released(rank, limits.split()) for operator, rank, limits in cells}


def is_released(operator: str) -> bool:
    return operator in _record()


def max_rank(operator: str) -> int | None:
    rank = _record()[operator].max_rank
    return int(rank) if rank else None


@functools.cache
def dtype_rows(operator: str) -> tuple[Row, ...]:
    limits = (each.split(":") for each in _record()[operator].limits)
    return tuple(
        Row(operator, (int(position),), name, frozenset(Chip), frozenset(dtypes.split(",")))
        for position, name, dtypes in limits
    )


def took_ranks(operator: str, values: Sequence[Any]) -> bool:
    limit = max_rank(operator)
    return limit is None or all(tensor.dim() <= limit for tensor in tensors_in(list(values)))
