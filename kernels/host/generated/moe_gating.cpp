// Generated from torch_ascend_ops/host/kernels/moe_gating.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnMoeGatingTopKGetWorkspaceSize(const aclTensor* x_, const aclTensor* bias_, int64_t k_, int64_t k_group_, int64_t group_count_, int64_t group_select_mode_, int64_t renorm_, int64_t norm_type_, bool out_flag_, double scaling_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeGatingTopK", {x_, bias_, k_, k_group_, group_count_, group_select_mode_, renorm_, norm_type_, out_flag_, scaling_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeGatingTopK)

extern "C" aclnnStatus aclnnMoeGatingTopKBackwardGetWorkspaceSize(const aclTensor* scores_, const aclTensor* grad_, const aclTensor* experts_, int64_t renorm_, int64_t norm_type_, double scaling_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeGatingTopKBackward", {scores_, grad_, experts_, renorm_, norm_type_, scaling_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeGatingTopKBackward)

extern "C" aclnnStatus aclnnMoeGatingTopKSoftmaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* finished_, int64_t k_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeGatingTopKSoftmax", {x_, finished_, k_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeGatingTopKSoftmax)

extern "C" aclnnStatus aclnnMoeGatingTopKSoftmaxV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* finished_, int64_t k_, int64_t renorm_, bool wants_softmax_, aclTensor* y_, aclTensor* experts_out_, aclTensor* softmax_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeGatingTopKSoftmaxV2", {x_, finished_, k_, renorm_, wants_softmax_, y_, experts_out_, softmax_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeGatingTopKSoftmaxV2)

extern "C" aclnnStatus aclnnMoeGatingTopKV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* bias_, const aclTensor* input_ids_, const aclTensor* experts_by_id_, int64_t k_, int64_t k_group_, int64_t group_count_, int64_t group_select_mode_, int64_t renorm_, int64_t norm_type_, bool out_flag_, double scaling_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeGatingTopKV2", {x_, bias_, input_ids_, experts_by_id_, k_, k_group_, group_count_, group_select_mode_, renorm_, norm_type_, out_flag_, scaling_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeGatingTopKV2)

extern "C" aclnnStatus aclnnMoeUpdateExpertGetWorkspaceSize(const aclTensor* experts_, const aclTensor* replicas_, const aclTensor* weights_, const aclTensor* threshold_, const aclTensor* active_, int64_t rank_, int64_t world_size_, int64_t balance_mode_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeUpdateExpert", {experts_, replicas_, weights_, threshold_, active_, rank_, world_size_, balance_mode_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeUpdateExpert)
