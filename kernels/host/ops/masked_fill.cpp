// aclnnInplaceMaskedFillScalar and aclnnInplaceMaskedFillTensor.
#include "common/simd.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "host/ops/strided_loop.h"

namespace ascend::host {
namespace {

constexpr DtypeSet kFillable{ACL_BOOL,  ACL_INT8,    ACL_INT32, ACL_INT64,
                             ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
constexpr DtypeSet kComputable = kReal | DtypeSet{ACL_BOOL, ACL_COMPLEX64};

void check(const aclTensor& self, const aclTensor& mask) {
  limit_dtype("selfRef", self, kFillable);
  check_dtype("selfRef", self, kComputable);
  check_dtype("mask", mask, {ACL_BOOL});
  limit_rank("selfRef", self);
  limit_rank("mask", mask);
  check_broadcasts_to("mask", mask, self.shape);
}

// Selecting with bit masks, not a branch, keeps a random mask as quick as a regular one.
template <class Bits>
Bits select(uint8_t masked, Bits value, Bits kept) {
  const Bits chosen = -static_cast<Bits>(masked != 0);
  return (value & chosen) | (kept & ~chosen);
}

template <class Bits>
void fill_row(const Row<2>& row, Bits value) {
  Bits* self = row.data<Bits>(0);
  const uint8_t* mask = row.data<uint8_t>(1);
  const int64_t size = row.size, self_stride = row.stride<Bits>(0), mask_stride = row.step[1];
  if (self_stride == 1 && mask_stride == 1) {
    vectorized([=] {
      for (int64_t i = 0; i < size; ++i) self[i] = select(mask[i], value, self[i]);
    });
  } else if (self_stride == 1 && mask_stride == 0) {
    if (*mask) vectorized([=] { std::fill_n(self, size, value); });
  } else {
    for (int64_t i = 0; i < size; ++i) {
      self[i * self_stride] = select(mask[i * mask_stride], value, self[i * self_stride]);
    }
  }
}

void fill(const aclTensor& self, const aclTensor& mask, const void* value, aclDataType dtype) {
  char converted[16];
  visit_dtype(self.dtype, [&](auto element) {
    element = load_as<decltype(element)>(value, dtype);
    std::memcpy(converted, &element, sizeof(element));
  });
  visit_bits(self.dtype, [&](auto bits) {
    if constexpr (std::is_integral_v<decltype(bits)>) {
      std::memcpy(&bits, converted, sizeof(bits));
      StridedLoop<2>({&self, &mask}).for_each_row([=](const Row<2>& row) { fill_row(row, bits); });
    }
  });
}

Work fill_with_scalar(aclTensor* self, const aclTensor* mask, const aclScalar* value) {
  check_not_null(self, mask, value);
  check(*self, *mask);
  return {[=](void*) { fill(*self, *mask, value->bytes, value->dtype); }};
}

Work fill_with_tensor(aclTensor* self, const aclTensor* mask, const aclTensor* value) {
  check_not_null(self, mask, value);
  limit_dtype("value", *value, kFillable);
  check_dtype("value", *value, kComputable);
  check(*self, *mask);
  limit_rank("value", *value, 0);
  if (value->numel() != 1) check_shape("value", *value, {});
  return {[=](void*) { fill(*self, *mask, value->data(), value->dtype); }};
}

}  // namespace
}  // namespace ascend::host

using namespace ascend::host;

extern "C" aclnnStatus aclnnInplaceMaskedFillScalarGetWorkspaceSize(aclTensor* selfRef,
                                                                    const aclTensor* mask,
                                                                    const aclScalar* value,
                                                                    uint64_t* workspace_size,
                                                                    aclOpExecutor** executor) {
  return plan("aclnnInplaceMaskedFillScalar", fill_with_scalar, workspace_size, executor, selfRef,
              mask, value);
}
ACLNN_PHASE_TWO(aclnnInplaceMaskedFillScalar)

extern "C" aclnnStatus aclnnInplaceMaskedFillTensorGetWorkspaceSize(aclTensor* selfRef,
                                                                    const aclTensor* mask,
                                                                    const aclTensor* value,
                                                                    uint64_t* workspace_size,
                                                                    aclOpExecutor** executor) {
  return plan("aclnnInplaceMaskedFillTensor", fill_with_tensor, workspace_size, executor, selfRef,
              mask, value);
}
ACLNN_PHASE_TWO(aclnnInplaceMaskedFillTensor)
