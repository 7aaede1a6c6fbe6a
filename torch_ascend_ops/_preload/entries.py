"""Checks one entry of a preload file by Vision SDK's rules. A fault here skips only that entry."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

import torch

from .._ops.reduce import DIMS, axis_of
from .document import check_keys, check_text, suggestion

MAX_IMAGE_BYTES = 2**30

_TENSOR_KEYS = ("input_shape", "input_type", "output_shape", "output_type")
_ATTRIBUTE_KEYS = ("attr_name", "attr_type", "attr_val")
_COMPUTE_TYPES = {"float": torch.float32, "float16": torch.float16, "uint8": torch.uint8}
_TYPES = (
    *_COMPUTE_TYPES,
    *("int8", "int16", "int32", "int64", "uint16", "uint32", "uint64", "double", "bool"),
)


@dataclass(frozen=True)
class TensorSpec:
    shape: tuple[int, ...]
    type: str


@dataclass(frozen=True)
class Entry:
    inputs: list[TensorSpec]
    outputs: list[TensorSpec]
    has_attributes: bool


def _split(text: str, separator: str) -> list[str]:
    return [part for part in text.split(separator) if part.strip()]


def _parse_size(text: str, key: str) -> int:
    if not re.fullmatch(r" *\+?\d+ *", text) or not 0 < int(text) < 2**31:
        raise ValueError(f"{key} holds {text.strip()!r}; a size is a positive 32-bit integer")
    return int(text)


def _parse_tensors(fields: dict[str, str], side: str) -> list[TensorSpec]:
    key = f"{side}_shape"
    shapes = [
        tuple(_parse_size(size, key) for size in _split(shape, ","))
        for shape in _split(fields[key], ";")
    ]
    if not shapes or not all(shapes):
        raise ValueError(f"{key} has no sizes")
    types = _split(fields[f"{side}_type"], ";")
    for name in types:
        if name not in _TYPES:
            hint = suggestion(name.replace("float32", "float"), _TYPES)
            raise ValueError(f"{side}_type has the unknown type {name!r}{hint}")
    if len(types) != len(shapes):
        raise ValueError(f"{key} has {len(shapes)} shapes, but {side}_type {len(types)} types")
    return list(map(TensorSpec, shapes, types))


def parse_entry(fields: Any) -> Entry:
    """Checks the form, which is the same for every operator."""
    check_keys(fields, _TENSOR_KEYS, _ATTRIBUTE_KEYS)
    for key, value in fields.items():
        check_text(key, value, 1024)
    counts = [len(_split(fields.get(key, ""), ";")) for key in _ATTRIBUTE_KEYS]
    if all(counts) and len(set(counts)) > 1:
        raise ValueError(f"{', '.join(_ATTRIBUTE_KEYS)} differ in length: {counts}")
    return Entry(_parse_tensors(fields, "input"), _parse_tensors(fields, "output"), any(counts))


def check_reduce(entry: Entry) -> tuple[tuple[int, ...], torch.dtype, tuple[str, ...]]:
    """The image's shape and dtype, and the dims whose reduction has the entry's output shape."""
    if len(entry.inputs) != 1 or len(entry.outputs) != 1:
        raise ValueError("Reduce has one input and one output")
    if entry.has_attributes:
        raise ValueError("Reduce has no attributes")
    (image,), (result,) = entry.inputs, entry.outputs
    axes = {dim: axis_of(image.shape, dim) for dim in DIMS}
    if image.type not in _COMPUTE_TYPES:
        raise ValueError(f"Reduce takes {', '.join(_COMPUTE_TYPES)}, not {image.type}")
    if result.type != image.type:
        raise ValueError(f"output_type must be {image.type}, as the input is, not {result.type}")
    shapes = {dim: image.shape[:axis] + image.shape[axis + 1 :] for dim, axis in axes.items()}
    dims = tuple(dim for dim in DIMS if shapes[dim] == result.shape)
    if not dims:
        wanted = " or ".join(f"{list(shape)} over {dim}" for dim, shape in shapes.items())
        raise ValueError(f"output_shape must be {wanted}, not {list(result.shape)}")
    dtype = _COMPUTE_TYPES[image.type]
    if math.prod(image.shape) * dtype.itemsize > MAX_IMAGE_BYTES:
        raise ValueError(f"the input is larger than the limit, {MAX_IMAGE_BYTES >> 30} GiB")
    return image.shape, dtype, dims
