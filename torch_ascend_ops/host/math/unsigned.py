"""uint16, uint32 and uint64, which many of CANN's kernels take, and few of torch's."""

import torch
from torch import Tensor

_SIGNED = {torch.uint16: torch.int16, torch.uint32: torch.int32, torch.uint64: torch.int64}
WIDE_UNSIGNED = frozenset(_SIGNED)
_MOVABLE = _SIGNED | {
    torch.float8_e4m3fn: torch.uint8,
    torch.float8_e5m2: torch.uint8,
    torch.complex32: torch.int32,
}


def bits(tensor: Tensor) -> Tensor:
    """The same memory in a dtype that torch can move about. `.view(tensor.dtype)` undoes it."""
    return tensor.view(_MOVABLE[tensor.dtype]) if tensor.dtype in _MOVABLE else tensor


def sort_keys(tensor: Tensor) -> Tensor:
    """Values that torch can compare, in the same order."""
    if tensor.dtype not in _SIGNED:
        return tensor
    return bits(tensor) ^ torch.iinfo(_SIGNED[tensor.dtype]).min
