"""A kernel's C prototype, as a CANN header states it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

# By the names that kernels/launcher/module.cpp knows.
_C_SPELLINGS = {
    "Tensor": "aclTensor*",
    "TensorList": "aclTensorList*",
    "Scalar": "aclScalar*",
    "ScalarList": "aclScalarList*",
    "IntArray": "aclIntArray*",
    "FloatArray": "aclFloatArray*",
    "BoolArray": "aclBoolArray*",
    "str": "char*",
    "DataType": "aclDataType",
    "bool": "bool",
    "int8": "int8_t",
    "int32": "int32_t",
    "uint32": "uint32_t",
    "int64": "int64_t",
    "uint64": "uint64_t",
    "float": "float",
    "double": "double",
}
_C_TYPES = {spelling: name for name, spelling in _C_SPELLINGS.items()} | {"int": "int32"}
_ACLOP_TYPES = ("Tensor", "bool", "int64", "float", "str", "DataType", "IntArray", "FloatArray")

_PROTOTYPE = re.compile(r"(aclop )?([A-Za-z]\w*) ?\((.*)\)", re.ASCII)
_PARAMETER = re.compile(r"(const )?(\w+)( ?\* ?| )([A-Za-z_]\w*)", re.ASCII)

Interface = Literal["aclnn", "acldvpp", "aclop"]


@dataclass(frozen=True)
class CParameter:
    name: str
    c_type: str
    # Not const. Some headers mark outputs const too, so only aclop kernels depend on this.
    is_output: bool

    def __str__(self) -> str:
        return f"{c_spelling(self.c_type, is_output=self.is_output)} {self.name}"


@dataclass(frozen=True)
class Prototype:
    interface: Interface
    name: str
    parameters: tuple[CParameter, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})"


def c_spelling(c_type: str, *, is_output: bool) -> str:
    spelling = _C_SPELLINGS[c_type]
    return f"const {spelling}" if spelling.endswith("*") and not is_output else spelling


def _parse_parameter(text: str) -> CParameter:
    match = _PARAMETER.fullmatch(text)
    if not match:
        raise ValueError(f"cannot read the parameter {text!r}; expected a C type and a name")
    const, base, star, name = match.groups()
    c_type = _C_TYPES.get(base + star.strip())
    if not c_type:
        raise ValueError(f"parameter {name} has an unknown C type; known: {', '.join(_C_TYPES)}")
    return CParameter(name, c_type, is_output=not const and c_type in ("Tensor", "TensorList"))


def parse_prototype(text: str) -> Prototype:
    """Read `aclnnName(parameters)`, `acldvppName(parameters)` or `aclop Name(parameters)`."""
    match = _PROTOTYPE.fullmatch(" ".join(text.split()))
    if not match:
        raise ValueError(
            "expected a C prototype, such as aclnnAbs(const aclTensor *x, aclTensor *y)"
        )
    aclop, name, listed = match.groups()
    parameters = tuple(_parse_parameter(part.strip()) for part in listed.split(",") if part.strip())
    if aclop:
        for parameter in parameters:
            if parameter.c_type not in _ACLOP_TYPES:
                raise ValueError(f"an aclop kernel cannot take {parameter}")
        return Prototype("aclop", name, parameters)
    if not name.startswith(("aclnn", "acldvpp")):
        raise ValueError(f"{name} must begin with aclnn or acldvpp, or follow the word aclop")
    return Prototype("aclnn" if name.startswith("aclnn") else "acldvpp", name, parameters)
