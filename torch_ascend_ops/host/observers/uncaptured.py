"""Reports the calls that torch_npu leaves out of a graph without a word.

During a capture, its `normal` allocates the result and launches nothing. No call reaches CANN's C
interface, so this watches torch's dispatcher instead.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
import torch_npu

from ..._common.torch_internals import hidden_from_dynamo
from ..._dispatcher.replacement import quietly, replaced_kernel
from .._findings import Kind, report

_OPERANDS = ("Tensor_float", "float_Tensor", "Tensor_Tensor", "float_float")
_MESSAGE = (
    "torch_npu leaves this call out of the graph, so no replay draws numbers for it, and its result "
    "is whatever the memory held. Use mean + std * torch.randn_like(...), which is captured"
)


def _watched(kernel: Callable[..., Any]) -> Callable[..., Any]:
    @hidden_from_dynamo
    def watched(*args: Any, **kwargs: Any) -> Any:
        result = kernel(*args, **kwargs)
        if torch_npu.npu.is_current_stream_capturing():
            report(Kind.CAPTURE, "torch.normal", _MESSAGE)
        return result

    return watched


@functools.cache
def install() -> torch.library.Library:
    """Makes `catalog.UNCAPTURED_NORMAL`. The cache keeps the library, and so them, alive."""
    library = torch.library.Library("aten", "FRAGMENT")
    for name in (f"normal.{each}{form}" for each in _OPERANDS for form in ("", "_out")):
        kernel = _watched(replaced_kernel(f"aten::{name}"))
        with quietly():
            library.impl(name, kernel, "PrivateUse1", allow_override=True)
    return library
