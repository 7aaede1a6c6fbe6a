// Generated from torch_ascend_ops/host/kernels/ring_attention.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnRingAttentionUpdateV2GetWorkspaceSize(const aclTensor* first_, const aclTensor* first_largest_, const aclTensor* first_total_, const aclTensor* second_, const aclTensor* second_largest_, const aclTensor* second_total_, const aclTensor* ends_, const char* layout_, const char* statistics_layout_, aclTensor* out_, aclTensor* largest_, aclTensor* total_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRingAttentionUpdateV2", {first_, first_largest_, first_total_, second_, second_largest_, second_total_, ends_, layout_, statistics_layout_, out_, largest_, total_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRingAttentionUpdateV2)
