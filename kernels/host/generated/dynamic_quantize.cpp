// Generated from torch_ascend_ops/host/kernels/dynamic_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDynamicBlockQuantGetWorkspaceSize(const aclTensor* x_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockQuant", {x_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockQuant)

extern "C" aclnnStatus aclnnDynamicBlockQuantV2GetWorkspaceSize(const aclTensor* x_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, double limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockQuantV2", {x_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockQuantV2)

extern "C" aclnnStatus aclnnDynamicQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicQuant", {x_, smooth_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicQuant)

extern "C" aclnnStatus aclnnDynamicQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const aclTensor* group_ends_, int64_t dst_type_, aclTensor* out_, aclTensor* scale_out_, aclTensor* offset_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicQuantV2", {x_, smooth_, group_ends_, dst_type_, out_, scale_out_, offset_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicQuantV2)

extern "C" aclnnStatus aclnnDynamicQuantV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const aclTensor* group_ends_, int64_t dst_type_, bool is_symmetric_, const char* granularity_, aclTensor* out_, aclTensor* scale_out_, aclTensor* offset_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicQuantV3", {x_, smooth_, group_ends_, dst_type_, is_symmetric_, granularity_, out_, scale_out_, offset_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicQuantV3)

extern "C" aclnnStatus aclnnDynamicQuantV4GetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const aclTensor* group_ends_, int64_t dst_type_, bool is_symmetric_, const char* granularity_, float limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* offset_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicQuantV4", {x_, smooth_, group_ends_, dst_type_, is_symmetric_, granularity_, limit_, out_, scale_out_, offset_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicQuantV4)

extern "C" aclnnStatus aclnnGroupedDynamicBlockQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, int64_t group_list_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicBlockQuant", {x_, group_ends_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, group_list_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicBlockQuant)

extern "C" aclnnStatus aclnnGroupedDynamicBlockQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, int64_t group_list_type_, double limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicBlockQuantV2", {x_, group_ends_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, group_list_type_, limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicBlockQuantV2)
