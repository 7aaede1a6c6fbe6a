"""The C types that a kernel's parameters may have. `make generate` writes C++'s copy of this list."""

from __future__ import annotations

import ctypes
from enum import Enum
from typing import Any

# After a type's name, in a generated module, it marks a pointer that the kernel writes through.
WRITTEN = "!"


class CType(Enum):
    """Each value is the name that generated modules store, and so never changes."""

    spelling: str
    schema_type: str
    ctypes_type: Any

    TENSOR = "Tensor", "aclTensor*", "Tensor"
    TENSOR_LIST = "TensorList", "aclTensorList*", "Tensor[]"
    SCALAR = "Scalar", "aclScalar*", "Scalar"
    SCALAR_LIST = "ScalarList", "aclScalarList*", "Scalar[]"
    INT_ARRAY = "IntArray", "aclIntArray*", "int[]"
    FLOAT_ARRAY = "FloatArray", "aclFloatArray*", "float[]"
    BOOL_ARRAY = "BoolArray", "aclBoolArray*", "bool[]"
    STRING = "str", "char*", "str"
    DATA_TYPE = "DataType", "aclDataType", "ScalarType", ctypes.c_int32
    BOOL = "bool", "bool", "bool", ctypes.c_bool
    INT8 = "int8", "int8_t", "int", ctypes.c_int8
    INT32 = "int32", "int32_t", "int", ctypes.c_int32
    UINT32 = "uint32", "uint32_t", "int", ctypes.c_uint32
    INT64 = "int64", "int64_t", "int", ctypes.c_int64
    UINT64 = "uint64", "uint64_t", "int", ctypes.c_uint64
    FLOAT = "float", "float", "float", ctypes.c_float
    DOUBLE = "double", "double", "float", ctypes.c_double

    def __new__(cls, name: str, *details: Any) -> CType:
        member = object.__new__(cls)
        member._value_ = name
        return member

    def __init__(
        self,
        _name: str,
        spelling: str = "",
        schema_type: str = "",
        ctypes_type: Any = ctypes.c_void_p,
    ) -> None:
        self.spelling, self.schema_type, self.ctypes_type = spelling, schema_type, ctypes_type

    @property
    def is_pointer(self) -> bool:
        return self.spelling.endswith("*")

    @property
    def holds_tensors(self) -> bool:
        return self in (CType.TENSOR, CType.TENSOR_LIST)

    def declared(self, *, is_output: bool) -> str:
        """As a header spells it."""
        return f"const {self.spelling}" if self.is_pointer and not is_output else self.spelling

    def stored(self, *, is_output: bool) -> str:
        """As a generated module spells it."""
        return f"{self.value}{WRITTEN * is_output}"


def read_stored(text: str) -> tuple[CType, bool]:
    """The type that `CType.stored` spelled, and whether it is an output."""
    return CType(text.removesuffix(WRITTEN)), text.endswith(WRITTEN)
