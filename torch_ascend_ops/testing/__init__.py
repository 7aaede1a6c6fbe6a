"""Property tests for an operator, derived from its entry. docs/testing-operators.md is the manual."""

from ._cases import cases
from ._checks import check_operator
from ._tensors import to_device

__all__ = ["cases", "check_operator", "to_device"]
