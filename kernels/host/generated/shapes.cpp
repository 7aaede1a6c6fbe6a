// Generated from torch_ascend_ops/host/kernels/shapes.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/executor.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList* tensors_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCat", {tensors_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCat)

extern "C" aclnnStatus aclnnConstantPadNdGetWorkspaceSize(const aclTensor* self_, const aclIntArray* pad_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConstantPadNd", {self_, pad_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConstantPadNd)

extern "C" aclnnStatus aclnnFlipGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlip", {self_, dims_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlip)

extern "C" aclnnStatus aclnnRepeatGetWorkspaceSize(const aclTensor* self_, const aclIntArray* repeats_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeat", {self_, repeats_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeat)

extern "C" aclnnStatus aclnnRollGetWorkspaceSize(const aclTensor* self_, const aclIntArray* shifts_, const aclIntArray* dims_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRoll", {self_, shifts_, dims_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRoll)

extern "C" aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStack", {tensors_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStack)
