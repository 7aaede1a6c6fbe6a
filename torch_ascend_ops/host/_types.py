"""The annotations of a host kernel, which make its C prototype: see docs/host-kernels.md."""

from __future__ import annotations

import types
import typing
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import torch
from torch import Tensor

Out: TypeAlias = Annotated[Tensor, "Tensor!"]
OutList: TypeAlias = Annotated[list[Tensor], "TensorList!"]
# A bool, int, float or complex. torch's own annotations disagree on which of them a call takes.
Scalar: TypeAlias = Annotated[Any, "Scalar"]
Int8: TypeAlias = Annotated[int, "int8"]
Int32: TypeAlias = Annotated[int, "int32"]
UInt64: TypeAlias = Annotated[int, "uint64"]
Float32: TypeAlias = Annotated[float, "float"]

_PLAIN: dict[Any, str] = {
    Tensor: "Tensor",
    list[Tensor]: "TensorList",
    list[Scalar]: "ScalarList",
    list[int]: "IntArray",
    list[float]: "FloatArray",
    list[bool]: "BoolArray",
    int: "int64",
    float: "double",
    bool: "bool",
    str: "str",
    torch.dtype: "DataType",
}


@dataclass(frozen=True)
class Parameter:
    name: str
    # As in _codegen/prototype.py.
    c_type: str
    is_output: bool
    is_optional: bool


def parameter_of(name: str, annotation: Any, *, is_returned: bool = False) -> Parameter:
    is_optional = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    if is_optional:
        (annotation,) = (part for part in typing.get_args(annotation) if part is not type(None))
    c_type = _PLAIN.get(annotation) or getattr(annotation, "__metadata__", (None,))[0]
    if c_type is None:
        raise TypeError(f"parameter {name}: {annotation} has no C type")
    return Parameter(name, c_type.rstrip("!"), is_returned or c_type.endswith("!"), is_optional)
