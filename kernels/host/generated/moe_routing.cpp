// Generated from torch_ascend_ops/host/kernels/moe_routing.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnMoeComputeExpertTokensGetWorkspaceSize(const aclTensor* sorted_experts_, int64_t expert_num_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeComputeExpertTokens", {sorted_experts_, expert_num_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeComputeExpertTokens)

extern "C" aclnnStatus aclnnMoeFinalizeRoutingGetWorkspaceSize(const aclTensor* expanded_, const aclTensor* skip1_, const aclTensor* skip2_, const aclTensor* bias_, const aclTensor* weights_, const aclTensor* rows_, const aclTensor* experts_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeFinalizeRouting", {expanded_, skip1_, skip2_, bias_, weights_, rows_, experts_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeFinalizeRouting)

extern "C" aclnnStatus aclnnMoeFinalizeRoutingV2GetWorkspaceSize(const aclTensor* expanded_, const aclTensor* rows_, const aclTensor* skip1_, const aclTensor* skip2_, const aclTensor* bias_, const aclTensor* weights_, const aclTensor* experts_, int64_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeFinalizeRoutingV2", {expanded_, rows_, skip1_, skip2_, bias_, weights_, experts_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeFinalizeRoutingV2)

extern "C" aclnnStatus aclnnMoeFinalizeRoutingV4GetWorkspaceSize(const aclTensor* expanded_, const aclTensor* rows_, const aclTensor* skip1_, const aclTensor* skip2_, const aclTensor* bias_, const aclTensor* weights_, const aclTensor* experts_, const aclTensor* x_, const aclTensor* alpha1_, const aclTensor* alpha2_, const aclTensor* v_, int64_t mode_, const aclIntArray* zero_experts_, const aclIntArray* copy_experts_, const aclIntArray* constant_experts_, int64_t k_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeFinalizeRoutingV4", {expanded_, rows_, skip1_, skip2_, bias_, weights_, experts_, x_, alpha1_, alpha2_, v_, mode_, zero_experts_, copy_experts_, constant_experts_, k_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeFinalizeRoutingV4)

extern "C" aclnnStatus aclnnMoeInitRoutingGetWorkspaceSize(const aclTensor* x_, const aclTensor* rows_, const aclTensor* experts_, int64_t active_num_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeInitRouting", {x_, rows_, experts_, active_num_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeInitRouting)

extern "C" aclnnStatus aclnnMoeInitRoutingQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* experts_, const aclTensor* scale_, const aclTensor* offset_, int64_t active_num_, int64_t capacity_, int64_t expert_num_, int64_t pads_, int64_t count_mode_, bool wants_before_capacity_, int64_t quant_mode_, aclTensor* expanded_, aclTensor* rows_out_, aclTensor* counts_out_, aclTensor* before_capacity_out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeInitRoutingQuantV2", {x_, experts_, scale_, offset_, active_num_, capacity_, expert_num_, pads_, count_mode_, wants_before_capacity_, quant_mode_, expanded_, rows_out_, counts_out_, before_capacity_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeInitRoutingQuantV2)

extern "C" aclnnStatus aclnnMoeInitRoutingV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* experts_, int64_t active_num_, int64_t capacity_, int64_t expert_num_, int64_t pads_, int64_t count_mode_, bool wants_before_capacity_, aclTensor* expanded_, aclTensor* rows_out_, aclTensor* counts_out_, aclTensor* before_capacity_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeInitRoutingV2", {x_, experts_, active_num_, capacity_, expert_num_, pads_, count_mode_, wants_before_capacity_, expanded_, rows_out_, counts_out_, before_capacity_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeInitRoutingV2)

extern "C" aclnnStatus aclnnMoeInitRoutingV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* experts_, const aclTensor* scale_, const aclTensor* offset_, int64_t active_num_, int64_t capacity_, int64_t expert_num_, int64_t pads_, int64_t tally_, bool wants_counts_, int64_t quant_mode_, const aclIntArray* expert_range_, int64_t scatters_, aclTensor* expanded_, aclTensor* rows_out_, aclTensor* counts_out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeInitRoutingV3", {x_, experts_, scale_, offset_, active_num_, capacity_, expert_num_, pads_, tally_, wants_counts_, quant_mode_, expert_range_, scatters_, expanded_, rows_out_, counts_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeInitRoutingV3)

extern "C" aclnnStatus aclnnMoeReRoutingGetWorkspaceSize(const aclTensor* tokens_, const aclTensor* counts_, const aclTensor* scales_, int64_t tally_, int64_t scatters_, aclTensor* tokens_out_, aclTensor* scales_out_, aclTensor* order_out_, aclTensor* counts_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMoeReRouting", {tokens_, counts_, scales_, tally_, scatters_, tokens_out_, scales_out_, order_out_, counts_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMoeReRouting)
