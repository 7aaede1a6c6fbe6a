// Generated from torch_ascend_ops/host/kernels/normalisation.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddRmsNormGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNorm", {x1_, x2_, gamma_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNorm)

extern "C" aclnnStatus aclnnFastLayerNormGetWorkspaceSize(const aclTensor* input_, const aclIntArray* shape_, const aclTensor* weight_, const aclTensor* bias_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastLayerNorm", {input_, shape_, weight_, bias_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastLayerNorm)

extern "C" aclnnStatus aclnnGemmaRmsNormGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, double eps_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGemmaRmsNorm", {x_, gamma_, eps_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGemmaRmsNorm)

extern "C" aclnnStatus aclnnGroupNormGetWorkspaceSize(const aclTensor* self_, const aclTensor* weight_, const aclTensor* bias_, int64_t batch_, int64_t channels_, int64_t area_, int64_t groups_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNorm", {self_, weight_, bias_, batch_, channels_, area_, groups_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNorm)

extern "C" aclnnStatus aclnnGroupNormBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* weight_, int64_t batch_, int64_t channels_, int64_t area_, int64_t groups_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormBackward", {grad_, input_, mean_, rstd_, weight_, batch_, channels_, area_, groups_, mask_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormBackward)

extern "C" aclnnStatus aclnnLayerNormGetWorkspaceSize(const aclTensor* input_, const aclIntArray* shape_, const aclTensor* weight_, const aclTensor* bias_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLayerNorm", {input_, shape_, weight_, bias_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLayerNorm)

extern "C" aclnnStatus aclnnLayerNormBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclIntArray* shape_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* weight_, const aclTensor* bias_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLayerNormBackward", {grad_, input_, shape_, mean_, rstd_, weight_, bias_, mask_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLayerNormBackward)

extern "C" aclnnStatus aclnnRmsNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* rstd_, const aclTensor* gamma_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormGrad", {grad_, x_, rstd_, gamma_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormGrad)
