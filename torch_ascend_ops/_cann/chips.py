"""The chips that have limits of their own."""

from __future__ import annotations

import enum
import functools

from _torch_ascend_ops_boot.chips import family_of


class Chip(enum.Enum):
    ASCEND910B = "910B"
    ASCEND950 = "950"
    ASCEND310P = "310P"

    @classmethod
    @functools.cache
    def of(cls, soc: str) -> Chip:
        """Ascend910_93 has the cores of Ascend910B, which also stands in for the older chips."""
        name = family_of(soc).removeprefix("Ascend")
        return next((chip for chip in cls if chip.value == name), cls.ASCEND910B)


ON_910B, ON_950, ON_310P = ((chip,) for chip in Chip)
BELOW_950, ABOVE_310P = (*ON_910B, *ON_310P), (*ON_910B, *ON_950)
# The unit in which a core moves data.
BLOCK_BYTES = 32
