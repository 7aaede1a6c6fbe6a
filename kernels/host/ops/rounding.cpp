// The two steps from a wide result to a narrow integer, which `reduce` takes on every call of a
// uint8 image: float32 rounding, and an int32 ceiling. Python has every other case, and the faults.
#include <algorithm>
#include <cmath>

#include "common/simd.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"

using namespace ascend;
using namespace ascend::host;

namespace {

// Above this, torch's threads repay the cost of a Python kernel.
constexpr int64_t kMaxElements = 1 << 16;

bool is_small(const aclTensor* tensor, aclDataType dtype) {
  return tensor && tensor->dtype == dtype && tensor->rank() <= kMaxRank &&
         tensor->numel() <= kMaxElements && tensor->is_contiguous();
}

bool are_small(const aclTensor* self, const aclTensor* out, aclDataType dtype) {
  return is_small(self, dtype) && is_small(out, dtype) && self->shape == out->shape &&
         (self->data() == out->data() || !self->overlaps(*out));
}

template <class T, class Function>
Work transform(const aclTensor* self, const aclTensor* out, Function function) {
  return {[=](void*) {
    vectorized([from = self->data<T>(), to = out->data<T>(), size = out->numel(), function] {
      for (int64_t i = 0; i < size; ++i) to[i] = function(from[i]);
    });
  }};
}

Work rounded(const aclTensor* self, aclTensor* out) {
  if (!are_small(self, out, ACL_FLOAT)) return {};
  return transform<float>(self, out, [](float x) { return std::rint(x); });
}

Work capped(const aclTensor* self, const aclScalar* high, aclTensor* out) {
  if (!are_small(self, out, ACL_INT32) || !high || high->dtype != ACL_INT64 ||
      high->as<int64_t>() != high->as<int32_t>()) {
    return {};
  }
  const auto lower = [limit = high->as<int32_t>()](int32_t x) { return std::min(x, limit); };
  return transform<int32_t>(self, out, lower);
}

Work capped_in_place(aclTensor* self, const aclScalar* high) { return capped(self, high, self); }

}  // namespace

extern "C" aclnnStatus aclnnRoundGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                  uint64_t* size, aclOpExecutor** executor) {
  return plan("aclnnRound", rounded, size, executor, self, out);
}
ACLNN_PHASE_TWO(aclnnRound)

extern "C" aclnnStatus aclnnClampMaxGetWorkspaceSize(const aclTensor* self, const aclScalar* high,
                                                     aclTensor* out, uint64_t* size,
                                                     aclOpExecutor** executor) {
  return plan("aclnnClampMax", capped, size, executor, self, high, out);
}
ACLNN_PHASE_TWO(aclnnClampMax)

extern "C" aclnnStatus aclnnInplaceClampMaxGetWorkspaceSize(aclTensor* self, const aclScalar* high,
                                                            uint64_t* size,
                                                            aclOpExecutor** executor) {
  return plan("aclnnInplaceClampMax", capped_in_place, size, executor, self, high);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMax)
