"""Reads each family's table.tsv, the dtypes and ranks that its operators take.

docs/host-kernels.md explains the columns.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .chips import Chip

TABLES = sorted(Path(__file__).parent.glob("operators/*/table.tsv"))
UNPUBLISHED = "unpublished"
# Of CANN's shapes. It holds for a parameter whose rows state no rank.
MAX_RANK = 8
ANY_RANK = frozenset(range(65))
_ABSENT = "absent"


@dataclass(frozen=True)
class Row:
    """Limits on one parameter, or on the dtype that several promote to. None is not known."""

    operator: str
    # In the C prototype, or among an aclop operator's tensors. Empty for the whole operator.
    positions: tuple[int, ...]
    parameter: str
    chips: frozenset[Chip]
    # By their names in torch.
    dtypes: frozenset[str] | None = None
    ranks: frozenset[int] | None = None
    # The parameter whose dtype, or rank, this one must have.
    dtype_of: str | None = None
    rank_of: str | None = None
    # The chips do not have this operator.
    is_absent: bool = False
    source: str = ""


def _ranks(cell: str) -> frozenset[int]:
    if cell == "any":
        return ANY_RANK
    spans = (part.split("-") for part in cell.split(","))
    return frozenset(rank for span in spans for rank in range(int(span[0]), int(span[-1]) + 1))


def parse_row(line: str) -> Row:
    try:
        operator, positions, parameter, chips, dtypes, ranks, source = line.split("\t")
        dtype_of, rank_of = (cell[1:] if cell[:1] == "=" else None for cell in (dtypes, ranks))
        lists_dtypes = dtypes not in ("", _ABSENT) and not dtype_of
        return Row(
            operator,
            tuple(map(int, positions.split("+"))) if positions else (),
            parameter,
            frozenset(map(Chip, chips.split(","))),
            frozenset(dtypes.split(",")) if lists_dtypes else None,
            _ranks(ranks) if ranks and not rank_of else None,
            dtype_of,
            rank_of,
            dtypes == _ABSENT,
            source,
        )
    except ValueError as error:
        raise ValueError(f"A table.tsv has a bad row, {line!r}: {error}") from None


@functools.cache
def _lines() -> dict[tuple[str, str], list[str]]:
    """By operator and family. They are parsed on demand, since a program uses few of them."""
    lines = defaultdict(list)
    for table in TABLES:
        family = table.parent.name
        for line in table.read_text().splitlines()[1:]:
            lines[line.partition("\t")[0], family].append(line)
    return dict(lines)


@functools.cache
def families() -> dict[str, str]:
    """Of each operator that has rows."""
    return dict(_lines().keys())


@functools.cache
def rows_of(operator: str, chip: Chip | None = None) -> tuple[Row, ...]:
    """An operator's rows, or those that hold on one chip."""
    if chip is None:
        return tuple(map(parse_row, _lines().get((operator, families().get(operator, "")), ())))
    return tuple(row for row in rows_of(operator) if chip in row.chips)
