// Generated from torch_ascend_ops/host/kernels/indexing.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGather", {self_, dim_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGather)

extern "C" aclnnStatus aclnnGatherV3GetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, int64_t batch_dims_, int64_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGatherV3", {self_, dim_, index_, batch_dims_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGatherV3)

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

extern "C" aclnnStatus aclnnOneHotGetWorkspaceSize(const aclTensor* self_, int32_t classes_, const aclTensor* on_, const aclTensor* off_, int64_t axis_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnOneHot", {self_, classes_, on_, off_, axis_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnOneHot)

extern "C" aclnnStatus aclnnStridedSliceGetWorkspaceSize(const aclTensor* self_, const aclIntArray* begin_, const aclIntArray* end_, const aclIntArray* strides_, int64_t begin_mask_, int64_t end_mask_, int64_t ellipsis_mask_, int64_t new_axis_mask_, int64_t shrink_axis_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStridedSlice", {self_, begin_, end_, strides_, begin_mask_, end_mask_, ellipsis_mask_, new_axis_mask_, shrink_axis_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStridedSlice)

extern "C" aclnnStatus aclnnTakeGetWorkspaceSize(const aclTensor* self_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTake", {self_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTake)
