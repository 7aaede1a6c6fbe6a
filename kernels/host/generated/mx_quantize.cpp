// Generated from torch_ascend_ops/host/kernels/mx_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAntiMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, int64_t axis_, int64_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAntiMxQuant", {x_, scale_, axis_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAntiMxQuant)

extern "C" aclnnStatus aclnnDynamicBlockMxQuantGetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, double limit_, aclTensor* out_, aclTensor* row_scale_out_, aclTensor* column_scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockMxQuant", {x_, round_mode_, dst_type_, algorithm_, limit_, out_, row_scale_out_, column_scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockMxQuant)

extern "C" aclnnStatus aclnnDynamicDualLevelMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const char* round_mode_, int64_t outer_block_, int64_t block_, aclTensor* out_, aclTensor* outer_scale_out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicDualLevelMxQuant", {x_, smooth_, round_mode_, outer_block_, block_, out_, outer_scale_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicDualLevelMxQuant)

extern "C" aclnnStatus aclnnDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuant", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuant)

extern "C" aclnnStatus aclnnDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantV2", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantV2)

extern "C" aclnnStatus aclnnDynamicMxQuantV3GetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double limit_, double least_maximum_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantV3", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, limit_, least_maximum_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantV3)

extern "C" aclnnStatus aclnnDynamicMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantWithDualAxis", {x_, round_mode_, dst_type_, algorithm_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantWithDualAxis)

extern "C" aclnnStatus aclnnDynamicMxQuantWithDualAxisV2GetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, double limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantWithDualAxisV2", {x_, round_mode_, dst_type_, algorithm_, limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantWithDualAxisV2)

extern "C" aclnnStatus aclnnGroupedDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, int64_t block_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicMxQuant", {x_, group_ends_, round_mode_, dst_type_, block_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicMxQuant)

extern "C" aclnnStatus aclnnGroupedDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicMxQuantV2", {x_, group_ends_, round_mode_, dst_type_, block_, algorithm_, limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicMxQuantV2)
