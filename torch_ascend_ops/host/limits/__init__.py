"""Would a card take this call? Judges it by the table of limits, and by the rules in `rules/`."""

from ..._cann.checks import Broken, Status
from ..._cann.chips import Chip
from ._rule import refusal, rule

__all__ = ["Broken", "Chip", "Status", "refusal", "rule"]
