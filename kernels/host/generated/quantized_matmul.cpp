// Generated from torch_ascend_ops/host/kernels/quantized_matmul.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDualLevelQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_outer_scale_, const aclTensor* x2_outer_scale_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t outer_block_, int64_t block_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDualLevelQuantMatmulWeightNz", {x1_, x2_, x1_outer_scale_, x2_outer_scale_, x1_scale_, x2_scale_, bias_, transposes_x1_, transposes_x2_, outer_block_, block_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDualLevelQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnFusedQuantMatmulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, const aclTensor* x3_, const char* activation_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedQuantMatmul", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, x3_, activation_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedQuantMatmul)

extern "C" aclnnStatus aclnnFusedQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, const aclTensor* x3_, const char* activation_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedQuantMatmulWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, x3_, activation_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnQuantBatchMatmulInplaceAddGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, aclTensor* self_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantBatchMatmulInplaceAdd", {x1_, x2_, x1_scale_, x2_scale_, self_, transposes_x1_, transposes_x2_, group_size_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantBatchMatmulInplaceAdd)

extern "C" aclnnStatus aclnnQuantConvolutionGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int64_t groups_, int32_t padding_value_, const char* round_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantConvolution", {x_, weight_, bias_, scale_, offset_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, padding_value_, round_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantConvolution)

extern "C" aclnnStatus aclnnQuantMatmulDequantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* weight_scale_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* x_offset_, const aclTensor* smooth_, const char* granularity_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulDequant", {x_, weight_, weight_scale_, bias_, x_scale_, x_offset_, smooth_, granularity_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulDequant)

extern "C" aclnnStatus aclnnQuantMatmulReduceSumWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulReduceSumWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulReduceSumWeightNz)

extern "C" aclnnStatus aclnnQuantMatmulV5GetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulV5", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulV5)

extern "C" aclnnStatus aclnnQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnTransposeQuantBatchMatMulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, int32_t dst_type_, int64_t group_size_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeQuantBatchMatMul", {x1_, x2_, bias_, x1_scale_, x2_scale_, dst_type_, group_size_, perm_x1_, perm_x2_, perm_y_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeQuantBatchMatMul)

extern "C" aclnnStatus aclnnTransposeQuantBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, int32_t dst_type_, int64_t group_size_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeQuantBatchMatMulWeightNz", {x1_, x2_, bias_, x1_scale_, x2_scale_, dst_type_, group_size_, perm_x1_, perm_x2_, perm_y_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeQuantBatchMatMulWeightNz)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulNzGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulNz", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulNz)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulV2", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulV2)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, int32_t may_be_imprecise_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulV3", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, may_be_imprecise_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulV3)

extern "C" aclnnStatus aclnnWeightQuantPreprocessGetWorkspaceSize(const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* bias_, aclDataType x_dtype_, aclDataType x_scale_dtype_, int64_t group_size_, aclTensor* weight_out_, aclTensor* scale_out_, aclTensor* offset_out_, aclTensor* bias_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantPreprocess", {weight_, scale_, offset_, bias_, x_dtype_, x_scale_dtype_, group_size_, weight_out_, scale_out_, offset_out_, bias_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantPreprocess)
