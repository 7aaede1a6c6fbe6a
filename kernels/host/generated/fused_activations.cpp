// Generated from torch_ascend_ops/host/kernels/fused_activations.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnClippedSwigluGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_sizes_, int64_t dim_, double alpha_, double limit_, double bias_, bool interleaved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClippedSwiglu", {x_, group_sizes_, dim_, alpha_, limit_, bias_, interleaved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClippedSwiglu)

extern "C" aclnnStatus aclnnGeluMulGetWorkspaceSize(const aclTensor* x_, const char* approximate_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluMul", {x_, approximate_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluMul)

extern "C" aclnnStatus aclnnMaskedSoftmaxWithRelPosBiasGetWorkspaceSize(const aclTensor* x_, const aclTensor* mask_, const aclTensor* bias_, double scale_, int64_t precision_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedSoftmaxWithRelPosBias", {x_, mask_, bias_, scale_, precision_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedSoftmaxWithRelPosBias)

extern "C" aclnnStatus aclnnScaledMaskedSoftmaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* mask_, double scale_, bool makes_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScaledMaskedSoftmax", {x_, mask_, scale_, makes_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScaledMaskedSoftmax)

extern "C" aclnnStatus aclnnScaledMaskedSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* y_, const aclTensor* mask_, double scale_, bool makes_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScaledMaskedSoftmaxBackward", {grad_, y_, mask_, scale_, makes_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScaledMaskedSoftmaxBackward)
