"""Draws a tensor's values and layout, and moves a case to the device with its layouts intact."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from hypothesis import strategies as st
from torch import Tensor

from .._common.tensors import map_value, tensor_type, tensors_in

# A call's arguments, by name.
Case = dict[str, Any]

_LAYOUTS = ("contiguous", "permuted", "sliced", "expanded")


def map_tensors(function: Callable[[Tensor], Any], case: Case) -> Case:
    return {name: map_value(function, value) for name, value in case.items()}


def whole_storage(tensor: Tensor) -> Tensor:
    size = tensor.untyped_storage().nbytes() // tensor.element_size()
    return tensor.detach().as_strided((size,), (1,), 0)


def _copy_with_layout(tensor: Tensor, device: torch.device | str) -> Tensor:
    storage = whole_storage(tensor)
    # Not `to`, with which torch_npu would turn float64 into float32.
    copy = torch.empty(storage.shape, dtype=tensor.dtype, device=device).copy_(storage)
    return copy.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def to_device(
    case: Case, device: torch.device | str = "npu", *, on_cpu: Collection[str] = ()
) -> Case:
    """A copy of a case. Unlike `Tensor.to`, this keeps strides, offsets and the gaps between."""

    def moved(value: Any, target: torch.device | str) -> Any:
        if isinstance(value, torch.device):
            return torch.device(target)
        return map_value(lambda tensor: _copy_with_layout(tensor, target), value)

    return {name: moved(value, "cpu" if name in on_cpu else device) for name, value in case.items()}


def describe(value: Any) -> str:
    if isinstance(value, Tensor):
        text = tensor_type(value.dtype, value.shape)
        if not value.is_contiguous() or value.storage_offset():
            text += f", strides {list(value.stride())}, offset {value.storage_offset()}"
        return text + (f": {value.tolist()}" if 0 < value.numel() <= 8 else "")
    return f"[{'; '.join(map(describe, value))}]" if tensors_in(value) else repr(value)


def ordinary_values(shape: Sequence[int], dtype: torch.dtype, seed: int) -> Tensor:
    """Floats lie in (-2, 2), well apart and not at 0, so that gradients meet no ties or kinks."""
    generator = torch.Generator().manual_seed(seed)
    if not (dtype.is_floating_point or dtype.is_complex):
        low, high = (0, 2) if dtype is torch.bool else (-8 * dtype.is_signed, 9)
        return torch.randint(low, high, shape, generator=generator, device="cpu").to(dtype)
    count = math.prod(shape) * (1 + dtype.is_complex)
    shift = 0.1 + 0.3 * torch.rand((), generator=generator, device="cpu").item()
    steps = torch.randperm(max(count, 16), generator=generator, device="cpu").double()
    values = ((steps + shift) * (4 / len(steps)) - 2)[:count]
    if dtype.is_complex:
        values = torch.view_as_complex(values.view(-1, 2))
    return values.to(dtype).view(tuple(shape)).clone()


def _special_values(dtype: torch.dtype) -> list[Any]:
    if dtype.is_floating_point or dtype.is_complex:
        return [0.0, math.nan, math.inf, -math.inf, -0.0, torch.finfo(dtype).tiny]
    if dtype is torch.bool:
        return [False, True]
    return [0, torch.iinfo(dtype).min, min(torch.iinfo(dtype).max, 2**63 - 1)]


def draw_values(
    draw: st.DrawFn, shape: Sequence[int], dtype: torch.dtype, *, seed: int, special: bool
) -> Tensor:
    values = ordinary_values(shape, dtype, seed)
    if special and values.numel():
        spots = st.tuples(st.integers(0, 255), st.sampled_from(_special_values(dtype)))
        for position, value in draw(st.lists(spots, max_size=2)):
            values.view(-1)[position % values.numel()] = torch.tensor(
                value, device="cpu", dtype=dtype
            )
    return values


def draw_layout(draw: st.DrawFn, values: Tensor, *, is_written: bool, keeps_values: bool) -> Tensor:
    """`values` in one of the layouts that views have. Expanding repeats a slice of them."""
    layout = draw(st.sampled_from(_LAYOUTS[:-1] if is_written or keeps_values else _LAYOUTS))
    if layout == "contiguous" or (values.dim() == 0 and layout != "sliced"):
        return values
    if layout == "permuted":
        order = draw(st.permutations(range(values.dim())))[::-1]
        return torch.empty_permuted(values.shape, order, dtype=values.dtype, device="cpu").copy_(
            values
        )
    dim = draw(st.integers(0, max(values.dim() - 1, 0)))
    if layout == "expanded":
        return values.narrow(dim, 0, min(values.shape[dim], 1)).clone().expand(values.shape)
    # Every second slice along `dim`, from the second on, with other values in the gaps.
    shape = (*values.shape[: dim + 1], 2, *values.shape[dim + 1 :])
    gaps = ordinary_values(shape, values.dtype, seed=0)
    return gaps.select(min(dim + 1, values.dim()), 1).copy_(values)
