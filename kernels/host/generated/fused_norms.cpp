// Generated from torch_ascend_ops/host/kernels/fused_norms.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddLayerNormGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* beta_, const aclTensor* bias_, double eps_, bool wants_sum_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLayerNorm", {x1_, x2_, gamma_, beta_, bias_, eps_, wants_sum_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLayerNorm)

extern "C" aclnnStatus aclnnAddLayerNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x1_, const aclTensor* x2_, const aclTensor* rstd_, const aclTensor* mean_, const aclTensor* gamma_, const aclTensor* sum_grad_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLayerNormGrad", {grad_, x1_, x2_, rstd_, mean_, gamma_, sum_grad_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLayerNormGrad)

extern "C" aclnnStatus aclnnAddRmsNormCastGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormCast", {x1_, x2_, gamma_, eps_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormCast)

extern "C" aclnnStatus aclnnDeepNormGetWorkspaceSize(const aclTensor* x_, const aclTensor* gx_, const aclTensor* beta_, const aclTensor* gamma_, double alpha_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeepNorm", {x_, gx_, beta_, gamma_, alpha_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeepNorm)

extern "C" aclnnStatus aclnnDeepNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* gx_, const aclTensor* gamma_, const aclTensor* mean_, const aclTensor* rstd_, double alpha_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeepNormGrad", {grad_, x_, gx_, gamma_, mean_, rstd_, alpha_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeepNormGrad)

extern "C" aclnnStatus aclnnGroupNormSiluGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSilu", {x_, gamma_, beta_, groups_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSilu)

extern "C" aclnnStatus aclnnGroupNormSwishGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, const char* layout_, double eps_, bool activates_, double slope_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSwish", {x_, gamma_, beta_, groups_, layout_, eps_, activates_, slope_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSwish)

extern "C" aclnnStatus aclnnGroupNormSwishGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, const char* layout_, double slope_, bool wants_gamma_, bool wants_beta_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSwishGrad", {grad_, mean_, rstd_, x_, gamma_, beta_, groups_, layout_, slope_, wants_gamma_, wants_beta_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSwishGrad)

extern "C" aclnnStatus aclnnInplaceAddRmsNormGetWorkspaceSize(aclTensor* x1_, aclTensor* x2_, const aclTensor* gamma_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddRmsNorm", {x1_, x2_, gamma_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddRmsNorm)
