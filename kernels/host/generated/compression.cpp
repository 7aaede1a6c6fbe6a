// Generated from torch_ascend_ops/host/kernels/compression.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnHansDecodeGetWorkspaceSize(const aclTensor* rest_, const aclTensor* fixed_, const aclTensor* var_, const aclTensor* counts_, bool all_fixed_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHansDecode", {rest_, fixed_, var_, counts_, all_fixed_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHansDecode)

extern "C" aclnnStatus aclnnHansEncodeGetWorkspaceSize(const aclTensor* x_, aclTensor* counts_, bool recounts_, bool all_fixed_, aclTensor* rest_, aclTensor* fixed_, aclTensor* var_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHansEncode", {x_, counts_, recounts_, all_fixed_, rest_, fixed_, var_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHansEncode)
