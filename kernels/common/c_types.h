// Generated from _cann/c_types.py by `make generate`. Do not edit.
// clang-format off
#pragma once

namespace ascend {

enum class CType {
  kTensor,
  kTensorList,
  kScalar,
  kScalarList,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kString,
  kDataType,
  kBool,
  kInt8,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat,
  kDouble,
};

inline constexpr const char* kCTypeNames[] = {
  "Tensor",
  "TensorList",
  "Scalar",
  "ScalarList",
  "IntArray",
  "FloatArray",
  "BoolArray",
  "str",
  "DataType",
  "bool",
  "int8",
  "int32",
  "uint32",
  "int64",
  "uint64",
  "float",
  "double",
};

}  // namespace ascend
