"""Questions about the fake values with which Dynamo traced a graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch._subclasses import FakeTensor
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols
from torch.multiprocessing.reductions import StorageWeakRef

from ..._patches.npu_strides import hint as hint

FLOATS = (torch.float16, torch.bfloat16, torch.float32)


def value_of(argument: Any) -> Any:
    return argument.meta.get("example_value") if isinstance(argument, Node) else argument


def is_plain(value: object) -> bool:
    """An npu tensor that is no subclass, and whose sizes do not depend on data."""
    return (
        type(value) is FakeTensor
        and value.device.type == "npu"
        and value.layout is torch.strided
        and not free_unbacked_symbols(value)
    )


def storage_of(argument: Any) -> StorageWeakRef | None:
    value = value_of(argument)
    is_strided = type(value) is FakeTensor and value.layout is torch.strided
    return StorageWeakRef(value.untyped_storage()) if is_strided else None


def are_views(left: Any, right: Any) -> bool:
    """Whether both are tensors, and in one storage."""
    first, second = storage_of(left), storage_of(right)
    return first is not None and second is not None and first == second


def same(left: Sequence[Any], right: Sequence[Any]) -> bool:
    """Whether these sizes are equal. Only a yes adds guards, so a miss causes no recompilation."""
    if list(map(hint, left)) != list(map(hint, right)):
        return False
    return all(one == other for one, other in zip(left, right, strict=True))


def holds(wide: torch.dtype, narrow: torch.dtype) -> bool:
    """Whether converting to `wide` changes no value."""
    return wide == narrow or (wide is torch.float32 and narrow in FLOATS)


def is_row(vector: Tensor, width: Any) -> bool:
    """Whether it has one element for each column, as a bias does."""
    return same(vector.shape, (*[1] * (vector.dim() - 1), width))
