"""masked_fill: the CPU's checks, and the cases that CANN's kernels refuse."""

from __future__ import annotations

import math
import warnings

import torch
from torch import Tensor

from .._common.torch_internals import share_storage
from .._operator import broadcast_shape

Number = bool | int | float | complex

_MAX_RANK = 8
_KERNEL_INTEGERS = (torch.int8, torch.int32, torch.int64)
_KERNEL_FLOATS = (torch.float16, torch.bfloat16, torch.float32)
_RANGES: dict[torch.dtype, tuple[float, float]] = {
    torch.bool: (-math.inf, math.inf),
    **{dtype: (torch.iinfo(dtype).min, torch.iinfo(dtype).max) for dtype in _KERNEL_INTEGERS},
    **{dtype: (torch.finfo(dtype).min, torch.finfo(dtype).max) for dtype in _KERNEL_FLOATS},
}
# Other dtypes are filled as the bits of one or two of these.
_LANE_BY_ITEM_SIZE = {1: torch.int8, 2: torch.int8, 4: torch.int32, 8: torch.int64, 16: torch.int64}


def check_value(self: Tensor, mask: Tensor, value: Tensor) -> None:
    if value.dim() != 0:
        raise RuntimeError(
            "masked_fill_ only supports a 0-dimensional value tensor, "
            f"but got tensor with {value.dim()} dimension(s)."
        )


def takes_scalar(self: Tensor, mask: Tensor, value: Number) -> bool:
    """CANN leaves overflow open, so a value that may not fit goes to `fill`, which asks the CPU."""
    dtype = self.dtype
    low, high = _RANGES[dtype]
    return (
        type(value) is not complex
        and (type(value) is not int or value < 2**63)
        and (low <= value <= high or (dtype.is_floating_point and math.isinf(value)))  # type: ignore[operator, arg-type]
        and not share_storage(self, mask)
        and (self.is_contiguous() or _overlapping_dim(self) is None)
    )


def takes_tensor(self: Tensor, mask: Tensor, value: Tensor) -> bool:
    """The value is not read, so every one that its dtype holds must fit."""
    extremes: tuple[float, ...] = (0, 1) if value.dtype is torch.bool else _RANGES[value.dtype]
    if value.is_floating_point():
        extremes += (math.inf,)
    return (
        value.device == self.device
        and not share_storage(self, value)
        and all(takes_scalar(self, mask, extreme) for extreme in extremes)
    )


def _overlapping_dim(tensor: Tensor) -> int | None:
    """A dimension whose slices may share memory. CANN does not say which write would win."""
    reach = 1
    for stride, size, dim in sorted(
        zip(tensor.stride(), tensor.shape, range(tensor.dim()), strict=True)
    ):
        if size > 1 and stride < reach:
            return dim
        reach += (size - 1) * stride
    return None


def _bytes_spanned(tensor: Tensor) -> range:
    start = int(tensor.storage_offset()) * tensor.itemsize
    return range(start, start + tensor.nbytes)


def _refuse_partial_overlap(self: Tensor, mask: Tensor) -> None:
    """Like the CPU, this judges only tensors without gaps or repeats. Both are in one storage."""
    if not all(map(torch.ops.aten.is_non_overlapping_and_dense, (self, mask))):
        return
    written, read = _bytes_spanned(self), _bytes_spanned(mask)
    is_same = written == read and self.stride() == mask.stride()
    if not is_same and max(written.start, read.start) < min(written.stop, read.stop):
        raise RuntimeError(
            "unsupported operation: some elements of the input tensor and the written-to tensor "
            "refer to a single memory location. Please clone() the tensor before performing the "
            "operation."
        )


def fill(self: Tensor, mask: Tensor, value: Number | Tensor) -> Tensor:
    """Reduce any call to ones that the Scalar kernel takes."""
    # The CPU kernel raises its own errors for the mask's dtype and for overflow, and converts the value.
    element = torch.zeros(1, dtype=self.dtype, device="cpu")
    everywhere = torch.ones((), dtype=mask.dtype, device="cpu")
    element.masked_fill_(everywhere, value.cpu() if isinstance(value, Tensor) else value)
    if mask.device != self.device:
        raise RuntimeError(
            f"expected self and mask to be on the same device, but got mask on {mask.device} "
            f"and self on {self.device}"
        )
    if self.numel() == 0:
        return self
    if any(
        size > 1 and stride == 0 for size, stride in zip(self.shape, self.stride(), strict=True)
    ):
        warnings.warn(
            "Use of masked_fill_ on expanded tensors is deprecated. "
            "Please clone() the tensor before performing this operation.",
            stacklevel=3,
        )
    if share_storage(self, mask):
        _refuse_partial_overlap(self, mask)
        mask = _copy(mask, mask.shape)

    lane = _LANE_BY_ITEM_SIZE[self.dtype.itemsize]
    lanes = self.unsqueeze(-1).as_strided((*self.shape, 1), (*self.stride(), 1)).view(lane)
    for index, bits in enumerate(element.view(lane).tolist()):
        _fill_integers(lanes[..., index], mask.expand(self.shape), bits)
    return self


def _fill_integers(self: Tensor, mask: Tensor, value: int) -> None:
    self, mask = self.squeeze(), mask.squeeze()
    dim = _smallest_dim(self) if self.dim() > _MAX_RANK else _overlapping_dim(self)
    if dim is None:
        self.masked_fill_(mask, value)
    elif self.dim() <= _MAX_RANK and self.stride(dim) == 0:
        _fill_integers(self.select(dim, 0), mask.amax(dim), value)
    else:
        for part, part_mask in zip(self.unbind(dim), mask.unbind(dim), strict=True):
            _fill_integers(part, part_mask, value)


def _smallest_dim(tensor: Tensor) -> int:
    return min(range(tensor.dim()), key=tensor.size)


def _copy(tensor: Tensor, shape: torch.Size) -> Tensor:
    """A contiguous copy, broadcast to `shape`, of any rank."""

    def copy_into(target: Tensor, source: Tensor) -> None:
        if target.dim() <= _MAX_RANK:
            target.copy_(source)
            return
        dim = _smallest_dim(target)
        for parts in zip(target.unbind(dim), source.unbind(dim), strict=True):
            copy_into(*parts)

    result = tensor.new_empty(shape)
    copy_into(result, tensor if tensor.shape == shape else tensor.expand(shape))
    return result


def filled_copy(self: Tensor, mask: Tensor, value: Number | Tensor) -> Tensor:
    """CANN has no out-of-place kernel."""
    shape = self.shape if self.shape == mask.shape else broadcast_shape(self, mask)
    return _copy(self, shape).masked_fill_(mask, value)
