"""Joining, splitting, repeating and rearranging."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, FLOATS, INTEGERS
from .._kernel import kernel
from .._types import Out, Scalar
from ._tensors import WIDE_UNSIGNED


@kernel(dtypes=ALL - {torch.complex128})
def aclnnCat(tensors: list[Tensor], dim: int, out: Out) -> None:
    torch.cat(tensors, dim, out=out)


@kernel(dtypes=ALL | WIDE_UNSIGNED)
def aclnnStack(tensors: list[Tensor], dim: int, out: Out) -> None:
    torch.stack(tensors, dim, out=out)


@kernel(dtypes=ALL)
def aclnnFlip(self: Tensor, dims: list[int]) -> Tensor:
    return self.flip(dims)


@kernel(dtypes=FLOATS | INTEGERS | BOOL | {torch.uint32})
def aclnnRoll(self: Tensor, shifts: list[int], dims: list[int]) -> Tensor:
    return self.roll(shifts, dims)


@kernel(dtypes=ALL | {torch.uint32, torch.uint64})
def aclnnRepeat(self: Tensor, repeats: list[int]) -> Tensor:
    return self.repeat(repeats)


@kernel(dtypes=ALL | WIDE_UNSIGNED)
def aclnnConstantPadNd(self: Tensor, pad: list[int], value: Scalar) -> Tensor:
    return torch.constant_pad_nd(self, pad, value)
