// Generated from torch_ascend_ops/host/kernels/moe_permute.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnMoeTokenPermuteGetWorkspaceSize(const aclTensor* tokens_, const aclTensor* experts_, int64_t kept_, bool is_padded_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenPermute", {tokens_, experts_, kept_, is_padded_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenPermute)

extern "C" aclnnStatus aclnnMoeTokenPermuteGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* rows_, int64_t k_, bool is_padded_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenPermuteGrad", {grad_, rows_, k_, is_padded_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenPermuteGrad)

extern "C" aclnnStatus aclnnMoeTokenPermuteWithRoutingMapGetWorkspaceSize(const aclTensor* tokens_, const aclTensor* routing_map_, const aclTensor* probs_, int64_t count_, bool is_padded_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenPermuteWithRoutingMap", {tokens_, routing_map_, probs_, count_, is_padded_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenPermuteWithRoutingMap)

extern "C" aclnnStatus aclnnMoeTokenPermuteWithRoutingMapGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* probs_grad_, const aclTensor* rows_, const aclTensor* routing_map_, int64_t expert_num_, int64_t token_num_, bool is_padded_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenPermuteWithRoutingMapGrad", {grad_, probs_grad_, rows_, routing_map_, expert_num_, token_num_, is_padded_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenPermuteWithRoutingMapGrad)

extern "C" aclnnStatus aclnnMoeTokenUnpermuteGetWorkspaceSize(const aclTensor* permuted_, const aclTensor* rows_, const aclTensor* probs_, bool is_padded_, const aclIntArray* shape_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenUnpermute", {permuted_, rows_, probs_, is_padded_, shape_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenUnpermute)

extern "C" aclnnStatus aclnnMoeTokenUnpermuteGradGetWorkspaceSize(const aclTensor* permuted_, const aclTensor* grad_, const aclTensor* rows_, const aclTensor* probs_, bool is_padded_, const aclIntArray* shape_, aclTensor* d_permuted_, aclTensor* d_probs_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenUnpermuteGrad", {permuted_, grad_, rows_, probs_, is_padded_, shape_, d_permuted_, d_probs_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenUnpermuteGrad)

extern "C" aclnnStatus aclnnMoeTokenUnpermuteWithRoutingMapGetWorkspaceSize(const aclTensor* permuted_, const aclTensor* rows_, const aclTensor* routing_map_, const aclTensor* probs_, bool is_padded_, const aclIntArray* shape_, aclTensor* out_, aclTensor* order_out_, aclTensor* sorted_tokens_out_, aclTensor* probs_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenUnpermuteWithRoutingMap", {permuted_, rows_, routing_map_, probs_, is_padded_, shape_, out_, order_out_, sorted_tokens_out_, probs_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenUnpermuteWithRoutingMap)

extern "C" aclnnStatus aclnnMoeTokenUnpermuteWithRoutingMapGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* order_, const aclTensor* sorted_tokens_, const aclTensor* routing_map_, const aclTensor* permuted_, const aclTensor* probs_, bool is_padded_, const aclIntArray* shape_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeTokenUnpermuteWithRoutingMapGrad", {grad_, order_, sorted_tokens_, routing_map_, permuted_, probs_, is_padded_, shape_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeTokenUnpermuteWithRoutingMapGrad)
