"""What the kernels of neural-network layers share."""

from __future__ import annotations

import contextlib
import ctypes
import functools
from collections.abc import Iterator
from typing import overload

import torch
from torch import Tensor

Gradients = tuple[Tensor | None, Tensor | None, Tensor | None]


@functools.cache
def _soc() -> bytes:
    soc_name = ctypes.CDLL("libascendcl.so").aclrtGetSocName
    soc_name.restype = ctypes.c_char_p
    return bytes(soc_name())


def is_950() -> bool:
    return _soc().startswith(b"Ascend950")


def unwritten_on_310p(statistic: Tensor) -> Tensor:
    """There, a norm of a sum leaves its statistics unwritten. NaN shows whoever relies on them."""
    return torch.full_like(statistic, torch.nan) if _soc().startswith(b"Ascend310P") else statistic


@overload
def wide(tensor: Tensor) -> Tensor: ...
@overload
def wide(tensor: Tensor | None) -> Tensor | None: ...
def wide(tensor: Tensor | None) -> Tensor | None:
    """16-bit floats as float32, in which the chip accumulates, and the CPU is far quicker."""
    if tensor is not None and tensor.dtype in (torch.float16, torch.bfloat16):
        return tensor.float()
    return tensor


@contextlib.contextmanager
def dense(out: Tensor, dtype: torch.dtype) -> Iterator[Tensor]:
    """A contiguous tensor of `dtype` for an `out=`: the output itself, where it is one."""
    if out.is_contiguous() and out.dtype == dtype:
        yield out
    else:
        buffer = out.new_empty(out.shape, dtype=dtype)
        yield buffer
        out.copy_(buffer)


def asked_for(gradients: Gradients, mask: list[bool]) -> Gradients:
    """ATen may return a gradient that the mask leaves out."""
    first, second, third = (
        g if wanted else None for g, wanted in zip(gradients, mask, strict=True)
    )
    return first, second, third
