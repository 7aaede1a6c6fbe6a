// Generated from torch_ascend_ops/host/kernels/streams/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnSleepGetWorkspaceSize(const aclIntArray* cycles_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSleep", {cycles_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSleep)
