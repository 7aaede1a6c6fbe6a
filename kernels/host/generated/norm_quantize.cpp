// Generated from torch_ascend_ops/host/kernels/norm_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddRmsNormDynamicMxQuantGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* beta_, double eps_, int64_t algorithm_, const char* round_mode_, int64_t dst_type_, bool wants_rstd_, aclTensor* out_, aclTensor* sum_out_, aclTensor* scale_out_, aclTensor* rstd_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormDynamicMxQuant", {x1_, x2_, gamma_, beta_, eps_, algorithm_, round_mode_, dst_type_, wants_rstd_, out_, sum_out_, scale_out_, rstd_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormDynamicMxQuant)

extern "C" aclnnStatus aclnnAddRmsNormDynamicQuantV2GetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* smooth_, const aclTensor* smooth2_, const aclTensor* beta_, double eps_, const aclBoolArray* mask_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, aclTensor* scale_out_, aclTensor* scale_out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormDynamicQuantV2", {x1_, x2_, gamma_, smooth_, smooth2_, beta_, eps_, mask_, out_, out2_, sum_out_, scale_out_, scale_out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormDynamicQuantV2)

extern "C" aclnnStatus aclnnAddRmsNormQuantGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* scale2_, const aclTensor* zero_point_, const aclTensor* zero_point2_, int64_t axis_, double eps_, bool divides_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormQuant", {x1_, x2_, gamma_, scale_, scale2_, zero_point_, zero_point2_, axis_, eps_, divides_, out_, out2_, sum_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormQuant)

extern "C" aclnnStatus aclnnAddRmsNormQuantV2GetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* scale_, const aclTensor* scale2_, const aclTensor* zero_point_, const aclTensor* zero_point2_, const aclTensor* beta_, int64_t axis_, double eps_, bool divides_, aclTensor* out_, aclTensor* out2_, aclTensor* sum_out_, aclTensor* norm_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormQuantV2", {x1_, x2_, gamma_, scale_, scale2_, zero_point_, zero_point2_, beta_, axis_, eps_, divides_, out_, out2_, sum_out_, norm_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormQuantV2)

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
