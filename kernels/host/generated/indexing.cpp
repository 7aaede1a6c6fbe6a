// Generated from torch_ascend_ops/host/kernels/indexing.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/executor.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnMaskedSelectGetWorkspaceSize(const aclTensor* self_, const aclTensor* mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedSelect", {self_, mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedSelect)
