// Generated from torch_ascend_ops/host/kernels/quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAscendAntiQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, int64_t dst_type_, bool squares_scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendAntiQuant", {x_, scale_, offset_, dst_type_, squares_scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendAntiQuant)

extern "C" aclnnStatus aclnnAscendQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, bool squares_scale_, const char* rounding_, int32_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendQuant", {x_, scale_, offset_, squares_scale_, rounding_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendQuant)

extern "C" aclnnStatus aclnnAscendQuantV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, bool squares_scale_, const char* rounding_, int32_t dst_type_, int32_t axis_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendQuantV3", {x_, scale_, offset_, squares_scale_, rounding_, dst_type_, axis_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendQuantV3)

extern "C" aclnnStatus aclnnDequantBiasGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, int64_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantBias", {x_, weight_scale_, token_scale_, bias_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantBias)

extern "C" aclnnStatus aclnnGroupQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* group_ends_, const aclTensor* offset_, int32_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupQuant", {x_, scale_, group_ends_, offset_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupQuant)

extern "C" aclnnStatus aclnnGroupedQuantMaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, aclTensor* out_, aclTensor* largest_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedQuantMax", {x_, scale_, group_ends_, round_mode_, dst_type_, out_, largest_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedQuantMax)

extern "C" aclnnStatus aclnnInplaceQuantScatterGetWorkspaceSize(aclTensor* self_, const aclTensor* indices_, const aclTensor* updates_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t quant_axis_, int64_t reduction_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceQuantScatter", {self_, indices_, updates_, scale_, zero_point_, axis_, quant_axis_, reduction_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceQuantScatter)

extern "C" aclnnStatus aclnnInplaceQuantScatterV2GetWorkspaceSize(aclTensor* self_, const aclTensor* indices_, const aclTensor* updates_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t quant_axis_, int64_t reduction_, const char* round_mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceQuantScatterV2", {self_, indices_, updates_, scale_, zero_point_, axis_, quant_axis_, reduction_, round_mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceQuantScatterV2)

extern "C" aclnnStatus aclnnQuantMaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const char* round_mode_, int64_t dst_type_, aclTensor* out_, aclTensor* largest_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMax", {x_, scale_, round_mode_, dst_type_, out_, largest_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMax)

extern "C" aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* zero_point_, aclDataType dtype_, int32_t axis_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantize", {x_, scale_, zero_point_, dtype_, axis_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantize)

extern "C" aclnnStatus aclnnTransQuantParamV2GetWorkspaceSize(const aclTensor* scale_, const aclTensor* offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransQuantParamV2", {scale_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransQuantParamV2)

extern "C" aclnnStatus aclnnTransQuantParamV3GetWorkspaceSize(const aclTensor* scale_, const aclTensor* offset_, int64_t rounds_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransQuantParamV3", {scale_, offset_, rounds_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransQuantParamV3)
