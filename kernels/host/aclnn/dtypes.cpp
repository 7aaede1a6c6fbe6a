#include "host/aclnn/dtypes.h"

#include <array>

namespace ascend::host {
namespace {

struct Description {
  const char* name = "an unknown dtype";
  int64_t size = 0;
};

constexpr auto kDescriptions = [] {
  std::array<Description, ACL_FLOAT4_E1M2 + 1> all{};
  all[ACL_BOOL] = {"bool", 1};
  all[ACL_INT8] = {"int8", 1};
  all[ACL_INT16] = {"int16", 2};
  all[ACL_INT32] = {"int32", 4};
  all[ACL_INT64] = {"int64", 8};
  all[ACL_UINT8] = {"uint8", 1};
  all[ACL_UINT16] = {"uint16", 2};
  all[ACL_UINT32] = {"uint32", 4};
  all[ACL_UINT64] = {"uint64", 8};
  all[ACL_FLOAT8_E5M2] = {"float8_e5m2", 1};
  all[ACL_FLOAT8_E4M3FN] = {"float8_e4m3fn", 1};
  all[ACL_FLOAT8_E8M0] = {"float8_e8m0", 1};
  all[ACL_HIFLOAT8] = {"hifloat8", 1};
  all[ACL_INT4] = {"int4", 1};
  all[ACL_FLOAT4_E2M1] = {"float4_e2m1", 1};
  all[ACL_FLOAT4_E1M2] = {"float4_e1m2", 1};
  all[ACL_FLOAT16] = {"float16", 2};
  all[ACL_BF16] = {"bfloat16", 2};
  all[ACL_FLOAT] = {"float32", 4};
  all[ACL_DOUBLE] = {"float64", 8};
  all[ACL_COMPLEX32] = {"complex32", 4};
  all[ACL_COMPLEX64] = {"complex64", 8};
  all[ACL_COMPLEX128] = {"complex128", 16};
  return all;
}();

Description describe(aclDataType dtype) {
  return static_cast<size_t>(dtype) < kDescriptions.size() ? kDescriptions[dtype] : Description{};
}

}  // namespace

int64_t item_size(aclDataType dtype) { return describe(dtype).size; }
const char* name_of(aclDataType dtype) { return describe(dtype).name; }

}  // namespace ascend::host
