// Generated from torch_ascend_ops/host/kernels/indexing.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/executor.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGather", {self_, dim_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGather)

extern "C" aclnnStatus aclnnIndexGetWorkspaceSize(const aclTensor* self_, const aclTensorList* indices_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndex", {self_, indices_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndex)

extern "C" aclnnStatus aclnnIndexSelectGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexSelect", {self_, dim_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexSelect)

extern "C" aclnnStatus aclnnMaskedSelectGetWorkspaceSize(const aclTensor* self_, const aclTensor* mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedSelect", {self_, mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedSelect)

extern "C" aclnnStatus aclnnNonzeroGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNonzero", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNonzero)

extern "C" aclnnStatus aclnnNonzeroV2GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNonzeroV2", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNonzeroV2)
