// Generated from torch_ascend_ops/host/kernels/floyd_attention.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFusedFloydAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key1_, const aclTensor* value1_, const aclTensor* key2_, const aclTensor* value2_, const aclTensor* mask_, double scale_, aclTensor* largest_, aclTensor* total_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedFloydAttention", {query_, key1_, value1_, key2_, value2_, mask_, scale_, largest_, total_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedFloydAttention)

extern "C" aclnnStatus aclnnFusedFloydAttentionGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key1_, const aclTensor* value1_, const aclTensor* key2_, const aclTensor* value2_, const aclTensor* grad_, const aclTensor* mask_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* out_, double scale_, aclTensor* d_query_, aclTensor* d_key1_, aclTensor* d_value1_, aclTensor* d_key2_, aclTensor* d_value2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedFloydAttentionGrad", {query_, key1_, value1_, key2_, value2_, grad_, mask_, largest_, total_, out_, scale_, d_query_, d_key1_, d_value1_, d_key2_, d_value2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedFloydAttentionGrad)
