// Generated from torch_ascend_ops/host/kernels/activation_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDequantSwigluQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* group_sizes_, bool gate_first_, const char* quant_mode_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantSwigluQuant", {x_, weight_scale_, token_scale_, bias_, scale_, offset_, group_sizes_, gate_first_, quant_mode_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantSwigluQuant)

extern "C" aclnnStatus aclnnDequantSwigluQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* group_sizes_, bool gate_first_, const char* quant_mode_, int64_t dst_type_, const char* round_mode_, int64_t dim_, int64_t gating_, double limit_, double slope_, double shift_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantSwigluQuantV2", {x_, weight_scale_, token_scale_, bias_, scale_, offset_, group_sizes_, gate_first_, quant_mode_, dst_type_, round_mode_, dim_, gating_, limit_, slope_, shift_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantSwigluQuantV2)

extern "C" aclnnStatus aclnnGeluQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, const char* approximate_, const char* quant_mode_, const char* round_mode_, int64_t dst_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluQuant", {x_, scale_, offset_, approximate_, quant_mode_, round_mode_, dst_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluQuant)

extern "C" aclnnStatus aclnnSwiGluQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const aclTensor* offset_, const aclTensor* group_index_, bool gate_first_, const char* quant_mode_, int64_t group_list_type_, int64_t dst_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGluQuantV2", {x_, smooth_, offset_, group_index_, gate_first_, quant_mode_, group_list_type_, dst_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGluQuantV2)

extern "C" aclnnStatus aclnnSwigluBackwardMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const aclTensor* grad_, const aclTensor* group_ends_, bool gate_first_, const char* round_mode_, int64_t algorithm_, int64_t dst_type_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluBackwardMxQuantWithDualAxis", {x_, grad_, group_ends_, gate_first_, round_mode_, algorithm_, dst_type_, dtype_limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluBackwardMxQuantWithDualAxis)

extern "C" aclnnStatus aclnnSwigluGroupQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* group_sizes_, const aclTensor* scale_, int64_t dst_type_, int64_t quant_mode_, int64_t block_, bool rounds_scale_, double limit_, double dtype_limit_, bool wants_unquantised_, aclTensor* out_, aclTensor* scale_out_, aclTensor* unquantised_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluGroupQuant", {x_, weight_, group_sizes_, scale_, dst_type_, quant_mode_, block_, rounds_scale_, limit_, dtype_limit_, wants_unquantised_, out_, scale_out_, unquantised_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluGroupQuant)

extern "C" aclnnStatus aclnnSwigluGroupQuantGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclTensor* unquantised_, const aclTensor* group_sizes_, double limit_, aclTensor* dx_out_, aclTensor* d_weight_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluGroupQuantGrad", {grad_, x_, weight_, unquantised_, group_sizes_, limit_, dx_out_, d_weight_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluGroupQuantGrad)

extern "C" aclnnStatus aclnnSwigluMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_index_, int64_t dim_, bool gate_first_, int64_t gating_, double limit_, double slope_, double shift_, int64_t group_mode_, int64_t axis_, int64_t dst_type_, const char* round_mode_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluMxQuant", {x_, group_index_, dim_, gate_first_, gating_, limit_, slope_, shift_, group_mode_, axis_, dst_type_, round_mode_, algorithm_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluMxQuant)

extern "C" aclnnStatus aclnnSwigluMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, bool gate_first_, const char* round_mode_, int64_t algorithm_, int64_t dst_type_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluMxQuantWithDualAxis", {x_, group_ends_, gate_first_, round_mode_, algorithm_, dst_type_, dtype_limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluMxQuantWithDualAxis)
