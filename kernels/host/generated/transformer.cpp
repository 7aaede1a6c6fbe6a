// Generated from torch_ascend_ops/host/kernels/transformer.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFastGeluGetWorkspaceSize(const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastGelu", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastGelu)

extern "C" aclnnStatus aclnnFastGeluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastGeluBackward", {grad_, x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastGeluBackward)

extern "C" aclnnStatus aclnnGeGluV3GetWorkspaceSize(const aclTensor* x_, int64_t dim_, int64_t uses_tanh_, bool gate_first_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeGluV3", {x_, dim_, uses_tanh_, gate_first_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeGluV3)

extern "C" aclnnStatus aclnnGeGluV3BackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* activated_, int64_t dim_, int64_t uses_tanh_, bool gate_first_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeGluV3Backward", {grad_, x_, activated_, dim_, uses_tanh_, gate_first_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeGluV3Backward)

extern "C" aclnnStatus aclnnSwiGluGetWorkspaceSize(const aclTensor* x_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGlu", {x_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGlu)

extern "C" aclnnStatus aclnnSwiGluGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGluGrad", {grad_, x_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGluGrad)

extern "C" aclnnStatus aclnnTransformBiasRescaleQkvGetWorkspaceSize(const aclTensor* qkv_, const aclTensor* bias_, int64_t heads_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransformBiasRescaleQkv", {qkv_, bias_, heads_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransformBiasRescaleQkv)
