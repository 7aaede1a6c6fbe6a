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

aclnnStatus plan_ceiling(std::string_view name, std::initializer_list<Argument> arguments,
                         const aclTensor* self, const aclScalar* high, const aclTensor* out,
                         uint64_t* size, aclOpExecutor** executor) {
  if (!are_small(self, out, ACL_INT32) || !high || high->dtype != ACL_INT64 ||
      high->as<int64_t>() != high->as<int32_t>()) {
    return delegate(name, arguments, size, executor);
  }
  const auto lower = [limit = high->as<int32_t>()](int32_t x) { return std::min(x, limit); };
  return plan(name, arguments, size, executor,
              [=] { return transform<int32_t>(self, out, lower); });
}

}  // namespace

extern "C" aclnnStatus aclnnRoundGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                  uint64_t* size, aclOpExecutor** executor) {
  if (!are_small(self, out, ACL_FLOAT)) return delegate("aclnnRound", {self, out}, size, executor);
  return plan("aclnnRound", {self, out}, size, executor,
              [=] { return transform<float>(self, out, [](float x) { return std::rint(x); }); });
}
ACLNN_PHASE_TWO(aclnnRound)

extern "C" aclnnStatus aclnnClampMaxGetWorkspaceSize(const aclTensor* self, const aclScalar* high,
                                                     aclTensor* out, uint64_t* size,
                                                     aclOpExecutor** executor) {
  return plan_ceiling("aclnnClampMax", {self, high, out}, self, high, out, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMax)

extern "C" aclnnStatus aclnnInplaceClampMaxGetWorkspaceSize(aclTensor* self, const aclScalar* high,
                                                            uint64_t* size,
                                                            aclOpExecutor** executor) {
  return plan_ceiling("aclnnInplaceClampMax", {self, high}, self, high, self, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMax)
