// Generated from torch_ascend_ops/host/kernels/detection/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnIouGetWorkspaceSize(const aclTensor* boxes_, const aclTensor* truths_, const char* mode_, float eps_, bool aligned_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIou", {boxes_, truths_, mode_, eps_, aligned_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIou)
