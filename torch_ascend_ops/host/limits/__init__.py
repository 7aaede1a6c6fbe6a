"""Would a card take this call? Judges it by the table of limits, and by the rules in `rules/`."""

from ..._limits import Chip
from ._judge import refusal
from ._rule import Broken, Status, rule

__all__ = ["Broken", "Chip", "Status", "refusal", "rule"]
