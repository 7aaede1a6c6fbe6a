// Generated from torch_ascend_ops/host/kernels/quantization/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddRmsNormDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* beta_, double eps_, int64_t algorithm_, const char* round_mode_, int64_t dst_type_, bool wants_rstd_, aclTensor* out_, aclTensor* sum_out_, aclTensor* scale_out_, aclTensor* rstd_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormDynamicMxQuant", {x_, x2_, gamma_, beta_, eps_, algorithm_, round_mode_, dst_type_, wants_rstd_, out_, sum_out_, scale_out_, rstd_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormDynamicMxQuant)

extern "C" aclnnStatus aclnnAddRmsNormDynamicQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* smooth_, const aclTensor* smooth2_, const aclTensor* beta_, double eps_, const aclBoolArray* mask_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, aclTensor* scale_out_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormDynamicQuantV2", {x_, x2_, gamma_, smooth_, smooth2_, beta_, eps_, mask_, out_, out2_, sum_out_, scale_out_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormDynamicQuantV2)

extern "C" aclnnStatus aclnnAddRmsNormQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* scale2_, const aclTensor* offset_, const aclTensor* offset2_, int64_t axis_, double eps_, bool divides_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormQuant", {x_, x2_, gamma_, scale_, scale2_, offset_, offset2_, axis_, eps_, divides_, out_, out2_, sum_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormQuant)

extern "C" aclnnStatus aclnnAddRmsNormQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* scale2_, const aclTensor* offset_, const aclTensor* offset2_, const aclTensor* beta_, int64_t axis_, double eps_, bool divides_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, aclTensor* norm_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormQuantV2", {x_, x2_, gamma_, scale_, scale2_, offset_, offset2_, beta_, axis_, eps_, divides_, out_, out2_, sum_out_, norm_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormQuantV2)

extern "C" aclnnStatus aclnnAntiMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, int64_t axis_, int64_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAntiMxQuant", {x_, scale_, axis_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAntiMxQuant)

extern "C" aclnnStatus aclnnAscendAntiQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, int64_t dst_type_, bool squares_scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendAntiQuant", {x_, scale_, offset_, dst_type_, squares_scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendAntiQuant)

extern "C" aclnnStatus aclnnAscendQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, bool squares_scale_, const char* round_mode_, int32_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendQuant", {x_, scale_, offset_, squares_scale_, round_mode_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendQuant)

extern "C" aclnnStatus aclnnAscendQuantV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, bool squares_scale_, const char* round_mode_, int32_t dst_type_, int32_t axis_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAscendQuantV3", {x_, scale_, offset_, squares_scale_, round_mode_, dst_type_, axis_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAscendQuantV3)

extern "C" aclnnStatus aclnnDequantBiasGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, int64_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantBias", {x_, weight_scale_, token_scale_, bias_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantBias)

extern "C" aclnnStatus aclnnDequantSwigluQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* group_sizes_, bool gate_first_, const char* quant_mode_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantSwigluQuant", {x_, weight_scale_, token_scale_, bias_, scale_, offset_, group_sizes_, gate_first_, quant_mode_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantSwigluQuant)

extern "C" aclnnStatus aclnnDequantSwigluQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* group_sizes_, bool gate_first_, const char* quant_mode_, int64_t dst_type_, const char* round_mode_, int64_t dim_, int64_t gating_, double bound_, double slope_, double shift_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantSwigluQuantV2", {x_, weight_scale_, token_scale_, bias_, scale_, offset_, group_sizes_, gate_first_, quant_mode_, dst_type_, round_mode_, dim_, gating_, bound_, slope_, shift_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantSwigluQuantV2)

extern "C" aclnnStatus aclnnDynamicBlockMxQuantGetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* column_scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockMxQuant", {x_, round_mode_, dst_type_, algorithm_, dtype_limit_, out_, scale_out_, column_scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockMxQuant)

extern "C" aclnnStatus aclnnDynamicBlockQuantGetWorkspaceSize(const aclTensor* x_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockQuant", {x_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockQuant)

extern "C" aclnnStatus aclnnDynamicBlockQuantV2GetWorkspaceSize(const aclTensor* x_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicBlockQuantV2", {x_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicBlockQuantV2)

extern "C" aclnnStatus aclnnDynamicDualLevelMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const char* round_mode_, int64_t outer_block_, int64_t block_, aclTensor* out_, aclTensor* outer_scale_out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicDualLevelMxQuant", {x_, smooth_, round_mode_, outer_block_, block_, out_, outer_scale_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicDualLevelMxQuant)

extern "C" aclnnStatus aclnnDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuant", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuant)

extern "C" aclnnStatus aclnnDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantV2", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantV2)

extern "C" aclnnStatus aclnnDynamicMxQuantV3GetWorkspaceSize(const aclTensor* x_, int64_t axis_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double dtype_limit_, double least_maximum_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantV3", {x_, axis_, round_mode_, dst_type_, block_, algorithm_, dtype_limit_, least_maximum_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantV3)

extern "C" aclnnStatus aclnnDynamicMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantWithDualAxis", {x_, round_mode_, dst_type_, algorithm_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantWithDualAxis)

extern "C" aclnnStatus aclnnDynamicMxQuantWithDualAxisV2GetWorkspaceSize(const aclTensor* x_, const char* round_mode_, int64_t dst_type_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicMxQuantWithDualAxisV2", {x_, round_mode_, dst_type_, algorithm_, dtype_limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicMxQuantWithDualAxisV2)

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

extern "C" aclnnStatus aclnnDynamicQuantV4GetWorkspaceSize(const aclTensor* x_, const aclTensor* smooth_, const aclTensor* group_ends_, int64_t dst_type_, bool is_symmetric_, const char* granularity_, float dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* offset_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDynamicQuantV4", {x_, smooth_, group_ends_, dst_type_, is_symmetric_, granularity_, dtype_limit_, out_, scale_out_, offset_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDynamicQuantV4)

extern "C" aclnnStatus aclnnFakeQuantPerChannelAffineCachemaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t low_, int64_t high_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFakeQuantPerChannelAffineCachemask", {self_, scale_, zero_point_, axis_, low_, high_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFakeQuantPerChannelAffineCachemask)

extern "C" aclnnStatus aclnnFakeQuantPerTensorAffineCachemaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* scale_, const aclTensor* zero_point_, float enabled_, int64_t low_, int64_t high_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFakeQuantPerTensorAffineCachemask", {self_, scale_, zero_point_, enabled_, low_, high_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFakeQuantPerTensorAffineCachemask)

extern "C" aclnnStatus aclnnFlatQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* left_, const aclTensor* right_, double clip_ratio_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlatQuant", {x_, left_, right_, clip_ratio_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlatQuant)

extern "C" aclnnStatus aclnnFlatQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* left_, const aclTensor* right_, double clip_ratio_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlatQuantV2", {x_, left_, right_, clip_ratio_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlatQuantV2)

extern "C" aclnnStatus aclnnGeluQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, const char* approximate_, const char* quant_mode_, const char* round_mode_, int64_t dst_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluQuant", {x_, scale_, offset_, approximate_, quant_mode_, round_mode_, dst_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluQuant)

extern "C" aclnnStatus aclnnGroupQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* group_ends_, const aclTensor* offset_, int32_t dst_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupQuant", {x_, scale_, group_ends_, offset_, dst_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupQuant)

extern "C" aclnnStatus aclnnGroupedDynamicBlockQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, int64_t group_list_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicBlockQuant", {x_, group_ends_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, group_list_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicBlockQuant)

extern "C" aclnnStatus aclnnGroupedDynamicBlockQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, double min_scale_, const char* round_mode_, int64_t dst_type_, int64_t block_rows_, int64_t block_columns_, int64_t group_list_type_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicBlockQuantV2", {x_, group_ends_, min_scale_, round_mode_, dst_type_, block_rows_, block_columns_, group_list_type_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicBlockQuantV2)

extern "C" aclnnStatus aclnnGroupedDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, int64_t block_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicMxQuant", {x_, group_ends_, round_mode_, dst_type_, block_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicMxQuant)

extern "C" aclnnStatus aclnnGroupedDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, int64_t block_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedDynamicMxQuantV2", {x_, group_ends_, round_mode_, dst_type_, block_, algorithm_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedDynamicMxQuantV2)

extern "C" aclnnStatus aclnnGroupedQuantMaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* group_ends_, const char* round_mode_, int64_t dst_type_, aclTensor* out_, aclTensor* largest_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedQuantMax", {x_, scale_, group_ends_, round_mode_, dst_type_, out_, largest_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedQuantMax)

extern "C" aclnnStatus aclnnHansDecodeGetWorkspaceSize(const aclTensor* rest_, const aclTensor* fixed_, const aclTensor* var_, const aclTensor* counts_, bool all_fixed_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHansDecode", {rest_, fixed_, var_, counts_, all_fixed_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHansDecode)

extern "C" aclnnStatus aclnnHansEncodeGetWorkspaceSize(const aclTensor* x_, aclTensor* counts_, bool recounts_, bool all_fixed_, aclTensor* rest_, aclTensor* fixed_, aclTensor* var_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHansEncode", {x_, counts_, recounts_, all_fixed_, rest_, fixed_, var_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHansEncode)

extern "C" aclnnStatus aclnnInplaceQuantScatterGetWorkspaceSize(aclTensor* out_, const aclTensor* indices_, const aclTensor* updates_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t quant_axis_, int64_t reduction_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceQuantScatter", {out_, indices_, updates_, scale_, zero_point_, axis_, quant_axis_, reduction_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceQuantScatter)

extern "C" aclnnStatus aclnnInplaceQuantScatterV2GetWorkspaceSize(aclTensor* out_, const aclTensor* indices_, const aclTensor* updates_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t quant_axis_, int64_t reduction_, const char* round_mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceQuantScatterV2", {out_, indices_, updates_, scale_, zero_point_, axis_, quant_axis_, reduction_, round_mode_}, size, executor);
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

extern "C" aclnnStatus aclnnRmsNormDynamicMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, double eps_, int64_t algorithm_, const char* round_mode_, int64_t dst_type_, bool wants_rstd_, aclTensor* out_, aclTensor* scale_out_, aclTensor* rstd_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormDynamicMxQuant", {x_, gamma_, beta_, eps_, algorithm_, round_mode_, dst_type_, wants_rstd_, out_, scale_out_, rstd_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormDynamicMxQuant)

extern "C" aclnnStatus aclnnRmsNormGradQuantGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* rstd_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* offset_, const char* quant_mode_, bool divides_, aclTensor* out_, aclTensor* d_gamma_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormGradQuant", {grad_, x_, rstd_, gamma_, scale_, offset_, quant_mode_, divides_, out_, d_gamma_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormGradQuant)

extern "C" aclnnStatus aclnnRmsNormQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, const aclTensor* scale_, const aclTensor* offset_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormQuant", {x_, gamma_, beta_, scale_, offset_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormQuant)

extern "C" aclnnStatus aclnnRmsNormQuantV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* beta_, double eps_, bool divides_, bool wants_rstd_, aclTensor* out_, aclTensor* rstd_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormQuantV3", {x_, gamma_, scale_, offset_, beta_, eps_, divides_, wants_rstd_, out_, rstd_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormQuantV3)

extern "C" aclnnStatus aclnnRotateQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* rotation_, const aclTensor* clip_ratio_, int64_t axis_, const char* round_mode_, int64_t algorithm_, double dtype_limit_, bool transposes_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRotateQuant", {x_, rotation_, clip_ratio_, axis_, round_mode_, algorithm_, dtype_limit_, transposes_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRotateQuant)

extern "C" aclnnStatus aclnnSwiGluQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* group_index_, bool gate_first_, const char* quant_mode_, int64_t group_list_type_, int64_t dst_type_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGluQuantV2", {x_, scale_, offset_, group_index_, gate_first_, quant_mode_, group_list_type_, dst_type_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGluQuantV2)

extern "C" aclnnStatus aclnnSwigluBackwardMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const aclTensor* grad_, const aclTensor* group_ends_, bool gate_first_, const char* round_mode_, int64_t algorithm_, int64_t dst_type_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluBackwardMxQuantWithDualAxis", {x_, grad_, group_ends_, gate_first_, round_mode_, algorithm_, dst_type_, dtype_limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluBackwardMxQuantWithDualAxis)

extern "C" aclnnStatus aclnnSwigluGroupQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* group_sizes_, const aclTensor* scale_, int64_t dst_type_, int64_t mode_, int64_t block_, bool rounds_scale_, double bound_, double dtype_limit_, bool wants_unquantised_, aclTensor* out_, aclTensor* scale_out_, aclTensor* unquantised_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluGroupQuant", {x_, weight_, group_sizes_, scale_, dst_type_, mode_, block_, rounds_scale_, bound_, dtype_limit_, wants_unquantised_, out_, scale_out_, unquantised_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluGroupQuant)

extern "C" aclnnStatus aclnnSwigluGroupQuantGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclTensor* unquantised_, const aclTensor* group_sizes_, double bound_, aclTensor* out_, aclTensor* d_weight_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluGroupQuantGrad", {grad_, x_, weight_, unquantised_, group_sizes_, bound_, out_, d_weight_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluGroupQuantGrad)

extern "C" aclnnStatus aclnnSwigluMxQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_index_, int64_t dim_, bool gate_first_, int64_t gating_, double bound_, double slope_, double shift_, int64_t group_mode_, int64_t axis_, int64_t dst_type_, const char* round_mode_, int64_t algorithm_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluMxQuant", {x_, group_index_, dim_, gate_first_, gating_, bound_, slope_, shift_, group_mode_, axis_, dst_type_, round_mode_, algorithm_, dtype_limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluMxQuant)

extern "C" aclnnStatus aclnnSwigluMxQuantWithDualAxisGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_ends_, bool gate_first_, const char* round_mode_, int64_t algorithm_, int64_t dst_type_, double dtype_limit_, aclTensor* out_, aclTensor* scale_out_, aclTensor* out2_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwigluMxQuantWithDualAxis", {x_, group_ends_, gate_first_, round_mode_, algorithm_, dst_type_, dtype_limit_, out_, scale_out_, out2_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwigluMxQuantWithDualAxis)

extern "C" aclnnStatus aclnnTransQuantParamV2GetWorkspaceSize(const aclTensor* scale_, const aclTensor* offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransQuantParamV2", {scale_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransQuantParamV2)

extern "C" aclnnStatus aclnnTransQuantParamV3GetWorkspaceSize(const aclTensor* scale_, const aclTensor* offset_, int64_t rounds_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransQuantParamV3", {scale_, offset_, rounds_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransQuantParamV3)
