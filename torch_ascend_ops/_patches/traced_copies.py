"""Has `to` keep the layout of a tensor that is not on the npu when it is traced, as when it runs."""

from __future__ import annotations

from typing import Any

import torch
from torch._decomp import decomposition_table, decompositions


def install() -> None:
    """Makes `catalog.TRACED_COPIES`."""
    operator = torch.ops.aten._to_copy.default
    torch_npus = decomposition_table[operator]
    if not torch_npus.__module__.startswith("torch_npu."):
        return
    from torch._inductor.decomposition import decompositions as inductors

    def to_copy(x: Any, **options: Any) -> Any:
        is_on_npu = isinstance(x, torch.Tensor) and x.device.type == "npu"
        return (torch_npus if is_on_npu else decompositions._to_copy)(x, **options)

    decomposition_table[operator] = inductors[operator] = to_copy
