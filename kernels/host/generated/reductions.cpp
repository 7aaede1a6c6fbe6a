// Generated from torch_ascend_ops/host/kernels/reductions.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/executor.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAmaxGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAmax", {self_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAmax)

extern "C" aclnnStatus aclnnReduceSumGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReduceSum", {self_, dims_, keepdim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReduceSum)
