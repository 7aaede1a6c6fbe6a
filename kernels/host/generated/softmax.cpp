// Generated from torch_ascend_ops/host/kernels/softmax.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnLogSoftmaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSoftmax", {self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSoftmax)

extern "C" aclnnStatus aclnnLogSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* output_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSoftmaxBackward", {grad_, output_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSoftmaxBackward)

extern "C" aclnnStatus aclnnSoftmaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftmax", {self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftmax)

extern "C" aclnnStatus aclnnSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* output_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftmaxBackward", {grad_, output_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftmaxBackward)
