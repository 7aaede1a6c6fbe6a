// Generated from torch_ascend_ops/host/kernels/clamping.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnClampGetWorkspaceSize(const aclTensor* self_, const aclScalar* low_, const aclScalar* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClamp", {self_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClamp)

extern "C" aclnnStatus aclnnClampMaxTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMaxTensor", {self_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMaxTensor)

extern "C" aclnnStatus aclnnClampMinGetWorkspaceSize(const aclTensor* self_, const aclScalar* low_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMin", {self_, low_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMin)

extern "C" aclnnStatus aclnnClampMinTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* low_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMinTensor", {self_, low_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMinTensor)

extern "C" aclnnStatus aclnnClampTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* low_, const aclTensor* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampTensor", {self_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampTensor)

extern "C" aclnnStatus aclnnInplaceClampMaxTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* high_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceClampMaxTensor", {self_, high_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMaxTensor)

extern "C" aclnnStatus aclnnInplaceClampMinTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* low_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceClampMinTensor", {self_, low_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMinTensor)

extern "C" aclnnStatus aclnnSWhereGetWorkspaceSize(const aclTensor* condition_, const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSWhere", {condition_, self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSWhere)
