// What HCCL takes on each chip, after the reference pages of its functions.
#include <algorithm>

#include "host/aclnn/embedder.h"
#include "host/hccl/collective.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"

namespace ascend::host::hccl {
namespace {

constexpr DataType kDataTypes[] = {
    {HCCL_DATA_TYPE_INT8, "int8", 1},
    {HCCL_DATA_TYPE_INT16, "int16", 2},
    {HCCL_DATA_TYPE_INT32, "int32", 4},
    {HCCL_DATA_TYPE_INT64, "int64", 8},
    {HCCL_DATA_TYPE_UINT8, "uint8", 1},
    {HCCL_DATA_TYPE_UINT16, "uint16", 2},
    {HCCL_DATA_TYPE_UINT32, "uint32", 4},
    {HCCL_DATA_TYPE_UINT64, "uint64", 8},
    {HCCL_DATA_TYPE_FP16, "float16", 2},
    {HCCL_DATA_TYPE_BFP16, "bfloat16", 2},
    {HCCL_DATA_TYPE_FP32, "float32", 4},
    {HCCL_DATA_TYPE_FP64, "float64", 8},
    {HCCL_DATA_TYPE_FP8E4M3, "float8_e4m3fn", 1},
    {HCCL_DATA_TYPE_FP8E5M2, "float8_e5m2", 1},
    {HCCL_DATA_TYPE_FP8E8M0, "float8_e8m0fnu", 1},
    // torch has no such dtype, and torch_npu keeps it in bytes.
    {HCCL_DATA_TYPE_HIF8, "uint8", 1},
};

template <class T>
bool is_among(T value, std::initializer_list<T> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

bool is_310p() { return chip_family() == Family::k310P; }

bool has_function(std::string_view name) {
  return !is_310p() || !is_among<std::string_view>(
                           name, {"HcclReduce", "HcclBroadcast", "HcclScatter", "HcclAlltoAllVC",
                                  "HcclSend", "HcclRecv", "HcclBatchSendRecv"});
}

bool can_move(HcclDataType type) {
  if (type == HCCL_DATA_TYPE_BFP16) return !is_310p();
  return is_950() || !is_among(type, {HCCL_DATA_TYPE_HIF8, HCCL_DATA_TYPE_FP8E4M3,
                                      HCCL_DATA_TYPE_FP8E5M2, HCCL_DATA_TYPE_FP8E8M0});
}

bool can_reduce(HcclDataType type, bool is_uneven) {
  switch (type) {
    case HCCL_DATA_TYPE_INT16:
    case HCCL_DATA_TYPE_FP16:
    case HCCL_DATA_TYPE_FP32:
      return true;
    case HCCL_DATA_TYPE_INT8:
    case HCCL_DATA_TYPE_INT32:
      return !(is_uneven && is_310p());
    case HCCL_DATA_TYPE_BFP16:
      return !is_310p();
    case HCCL_DATA_TYPE_INT64:
      return !is_310p() && !(is_uneven && chip_family() == Family::k910B);
    case HCCL_DATA_TYPE_UINT64:
    case HCCL_DATA_TYPE_FP64:
      return is_950() && !is_uneven;
    default:
      return false;
  }
}

bool has_reduction(HcclReduceOp reduction, HcclDataType type, bool is_uneven) {
  if (reduction == HCCL_REDUCE_SUM) return true;
  if (is_310p() && (is_uneven || type == HCCL_DATA_TYPE_INT16)) return false;
  if (reduction != HCCL_REDUCE_PROD) return true;
  return (is_950() || !is_uneven) && !is_among(type, {HCCL_DATA_TYPE_INT16, HCCL_DATA_TYPE_BFP16});
}

}  // namespace

const DataType& data_type(HcclDataType code) {
  for (const DataType& type : kDataTypes) {
    if (type.code == code) return type;
  }
  fail(HCCL_E_NOT_SUPPORT, "HCCL does not support data type ", int{code});
}

const char* name_of(HcclReduceOp reduction) {
  constexpr const char* kNames[] = {"sum", "product", "max", "min"};
  if (size_t(reduction) >= std::size(kNames)) fail(HCCL_E_PARA, "no reduction is ", int{reduction});
  return kNames[reduction];
}

void check_limits(std::string_view name, HcclDataType type, std::optional<HcclReduceOp> reduction) {
  const std::string dtype = data_type(type).name;
  const std::string reduced = reduction ? name_of(*reduction) : "";
  const bool is_uneven = name == "HcclReduceScatterV";
  const auto lacks = [&](const std::string& what) {
    const std::string chip = aclrtGetSocName();
    refuse(name, {"HCCL on " + chip + " does not support " + what, HCCL_E_NOT_SUPPORT});
  };
  if (!has_function(name)) {
    lacks("this function");
  } else if (!(reduction ? can_reduce(type, is_uneven) : can_move(type))) {
    lacks(dtype + " here");
  } else if (reduction && !has_reduction(*reduction, type, is_uneven)) {
    lacks("the " + reduced + " of " + dtype);
  }
}

}  // namespace ascend::host::hccl
