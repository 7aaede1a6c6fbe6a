"""Tells what a view is from the elements that it addresses, and not from how it was spelt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor

from .values import hint, same

_Layout = tuple[Sequence[Any], Sequence[Any], Any]


def _has_layout(view: Tensor, shape: Sequence[Any], strides: Sequence[Any], offset: Any) -> bool:
    if view.dim() != len(shape):
        return False
    stepped = [dim for dim, size in enumerate(shape) if hint(size) != 1]
    actual = [*view.shape, *(view.stride(dim) for dim in stepped), view.storage_offset()]
    return same(actual, [*shape, *(strides[dim] for dim in stepped), offset])


def _layouts(base: Tensor) -> Iterator[tuple[str, _Layout]]:
    shape, strides, offset = base.shape, base.stride(), base.storage_offset()
    yield "same", (shape, strides, offset)
    # Elements that repeat have one address, and yet each has its own gradient.
    if not shape or any(hint(step) == 0 for step in strides):
        return
    if len(shape) > 1:
        swapped = [(*each[:-2], each[-1], each[-2]) for each in (shape, strides)]
        yield "transpose", (swapped[0], swapped[1], offset)
    if hint(shape[-1]) % 2 == 0:
        half, step = (*shape[:-1], shape[-1] // 2), strides[-1]
        yield "first_half", (half, strides, offset)
        yield "second_half", (half, strides, offset + half[-1] * step)
        yield "evens", (half, (*strides[:-1], 2 * step), offset)
        yield "odds", (half, (*strides[:-1], 2 * step), offset + step)


def kind_of_view(view: Tensor, base: Tensor) -> str | None:
    """What `view` is of `base`, whose storage it shares."""
    return next((kind for kind, layout in _layouts(base) if _has_layout(view, *layout)), None)


def repeats_heads(view: Tensor, base: Tensor) -> bool:
    """Whether `view` is `base[:, :, None]`, expanded along the new dimension."""
    if (view.dim(), base.dim()) != (5, 4):
        return False
    shape = (*base.shape[:2], view.shape[2], *base.shape[2:])
    strides = (*base.stride()[:2], 0, *base.stride()[2:])
    return _has_layout(view, shape, strides, base.storage_offset())
