"""Reads table.tsv, the dtypes and ranks that CANN's operators take: see docs/host-kernels.md.

These are facts about cards, so every layer may ask, whichever runtime is below. It needs no torch.
"""

from __future__ import annotations

import enum
import functools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from _torch_ascend_ops_boot.chips import family_of

TABLE = Path(__file__).with_name("table.tsv")
UNPUBLISHED = "unpublished"
_ABSENT = "absent"
_ANY_RANK = frozenset(range(65))


class Chip(enum.Enum):
    """The chips that have limits of their own."""

    ASCEND910B = "910B"
    ASCEND950 = "950"
    ASCEND310P = "310P"

    @classmethod
    @functools.cache
    def of(cls, soc: str) -> Chip:
        """Ascend910_93 has the cores of Ascend910B, which also stands in for the older chips."""
        name = family_of(soc).removeprefix("Ascend")
        return next((chip for chip in cls if chip.value == name), cls.ASCEND910B)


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
        return _ANY_RANK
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
        raise ValueError(f"{TABLE.name} has a bad row, {line!r}: {error}") from None


@functools.cache
def _lines() -> dict[str, list[str]]:
    """By operator. They are parsed on demand, since a program uses few of them."""
    lines = defaultdict(list)
    for line in TABLE.read_text().splitlines()[1:]:
        lines[line.partition("\t")[0]].append(line)
    return dict(lines)


def operators() -> list[str]:
    return list(_lines())


@functools.cache
def rows_of(operator: str, chip: Chip | None = None) -> tuple[Row, ...]:
    """An operator's rows, or those that hold on one chip."""
    if chip is None:
        return tuple(map(parse_row, _lines().get(operator, ())))
    return tuple(row for row in rows_of(operator) if chip in row.chips)
