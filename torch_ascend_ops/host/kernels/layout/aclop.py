"""aclop kernels that move data: fills, casts, and the copies that make a view contiguous.

Below Ascend950 torch_npu launches these under `jit_compile=True`, and for copies between devices.
Their tensors are always contiguous; shapes, strides and offsets come as further tensors.
"""

from typing import Any

import torch
from torch import Tensor

from .. import _value_checks, aclop, put, store_resized


@aclop("Identity", writes=True)
def identity(x: Tensor, out: Tensor) -> None:
    put(out, x)


@aclop("Cast", writes=True)
def cast(x: Tensor, out: Tensor, dst_type: int) -> None:
    put(out, x)


@aclop("Fill", writes=True)
def fill(shape: Tensor, value: Tensor, out: Tensor) -> None:
    put(out, value.reshape(()).expand(shape.tolist()))


@aclop("ZerosLike", writes=True)
def zeros_like(x: Tensor, out: Tensor) -> None:
    out.zero_()


@aclop("OnesLike", writes=True)
def ones_like(x: Tensor, out: Tensor) -> None:
    out.fill_(1)


@aclop("Range", writes=True)
def arange(start: Tensor, end: Tensor, step: Tensor, out: Tensor) -> None:
    # The length is torch_npu's: it was worked out before the bounds were rounded to their dtype.
    put(out, start.item() + step.item() * torch.arange(out.numel(), dtype=_widest(out)))


def _widest(like: Tensor) -> torch.dtype:
    return torch.float64 if like.is_floating_point() else torch.int64


@aclop("MaskedFill", writes=True)
def masked_fill(x: Tensor, mask: Tensor, value: Tensor, out: Tensor) -> None:
    put(out, torch.where(mask, value, x))


@aclop("MaskedSelect", check=_value_checks.masked_select, resizes=True)
def masked_select(x: Tensor, mask: Tensor, out: Tensor) -> None:
    store_resized(out, x.masked_select(mask))


@aclop("BroadcastTo", writes=True)
def broadcast_to(x: Tensor, shape: Tensor, out: Tensor) -> None:
    put(out, x.expand(shape.tolist()))


@aclop("Transpose", writes=True)
def transpose(x: Tensor, order: Tensor, out: Tensor) -> None:
    put(out, x.permute(order.tolist()))


@aclop("Slice", writes=True)
def slice_box(x: Tensor, starts: Tensor, sizes: Tensor, out: Tensor) -> None:
    for dim, (start, size) in enumerate(zip(starts.tolist(), sizes.tolist(), strict=True)):
        x = x.narrow(dim, start, x.size(dim) - start if size == -1 else size)
    put(out, x)


@aclop("StridedSlice", writes=True)
def strided_slice(
    x: Tensor, starts: Tensor, ends: Tensor, steps: Tensor, out: Tensor, **masks: int
) -> None:
    """Bit i of a mask changes what the i-th start, end and step mean, as in TensorFlow."""

    def subscript(position: int, start: int, end: int, step: int) -> Any:
        flags = {name.removesuffix("_mask") for name, bits in masks.items() if bits >> position & 1}
        if "ellipsis" in flags:
            return ...
        if "new_axis" in flags:
            return None
        if "shrink_axis" in flags:
            return start
        return slice(None if "begin" in flags else start, None if "end" in flags else end, step)

    bounds = zip(starts.tolist(), ends.tolist(), steps.tolist(), strict=True)
    subscripts = tuple(subscript(position, *each) for position, each in enumerate(bounds))
    # Unlike torch, NumPy takes a negative step. It only has to move the bytes.
    elements = x.view(-1).view(torch.uint8).view(*x.shape, x.itemsize).numpy()
    chosen = elements[(*subscripts, slice(None)) if ... in subscripts else subscripts]
    put(out, torch.from_numpy(chosen.flatten()).view(x.dtype))


@aclop("AsStrided", writes=True)
def as_strided(x: Tensor, shape: Tensor, strides: Tensor, offset: Tensor, out: Tensor) -> None:
    put(out, x.as_strided(shape.tolist(), strides.tolist(), int(offset)))


@aclop("ViewCopy", writes=True)
def view_copy(
    target: Tensor,
    target_shape: Tensor,
    target_strides: Tensor,
    target_offset: Tensor,
    source: Tensor,
    source_shape: Tensor,
    source_strides: Tensor,
    source_offset: Tensor,
    out: Tensor,
) -> None:
    view = target.as_strided(target_shape.tolist(), target_strides.tolist(), int(target_offset))
    view.copy_(
        source.as_strided(source_shape.tolist(), source_strides.tolist(), int(source_offset))
    )


@aclop("ConcatD", writes=True)
def concatenate(*tensors: Tensor, N: int, concat_dim: int) -> None:
    put(tensors[N], torch.cat(tensors[:N], concat_dim))


@aclop("Pack", writes=True)
def stack(*tensors: Tensor, N: int, axis: int) -> None:
    put(tensors[N], torch.stack(tensors[:N], axis))
