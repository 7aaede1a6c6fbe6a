"""Asks CANN's limits whether this chip takes a fused kernel. They hold on a card too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ...host.limits import refusal
from .site import DeclinedError
from .values import hint

# No limit on the width of a row or a head lies within this range.
_FREE_WIDTHS = 16, 256


def like(shape: Sequence[Any], dtype: torch.dtype) -> Tensor:
    """A stand-in with the sizes of the call that is being traced."""
    return torch.empty([hint(size) for size in shape], dtype=dtype, device="meta")


def pin_width(width: Any) -> None:
    """Have Dynamo compile again, and so ask again, for a width that might get another answer."""
    low, high = min(hint(width), _FREE_WIDTHS[0]), max(hint(width), _FREE_WIDTHS[1])
    # Comparing a dynamic size adds the guard.
    bool(low <= width <= high)


def require(kernel: str, *arguments: Any) -> None:
    """`arguments` are those of the C prototype."""
    soc = torch.get_device_module("npu").get_device_name()
    if broken := refusal(kernel, arguments, soc):
        raise DeclinedError(f"{soc} refuses {kernel}: {broken.rule}")
