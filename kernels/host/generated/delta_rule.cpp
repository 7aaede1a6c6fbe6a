// Generated from torch_ascend_ops/host/kernels/delta_rule.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnChunkGatedDeltaRuleGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* beta_, const aclTensor* initial_, const aclTensor* lengths_, float scale_, const aclTensor* gate_, aclTensor* out_, aclTensor* final_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnChunkGatedDeltaRule", {query_, key_, value_, beta_, initial_, lengths_, scale_, gate_, out_, final_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnChunkGatedDeltaRule)

extern "C" aclnnStatus aclnnRecurrentGatedDeltaRuleGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* beta_, aclTensor* states_, const aclTensor* lengths_, const aclTensor* slots_, const aclTensor* gate_, const aclTensor* key_gate_, const aclTensor* accepted_, float scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRecurrentGatedDeltaRule", {query_, key_, value_, beta_, states_, lengths_, slots_, gate_, key_gate_, accepted_, scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRecurrentGatedDeltaRule)
