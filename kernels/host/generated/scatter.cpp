// Generated from torch_ascend_ops/host/kernels/scatter.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnCoalesceSparseGetWorkspaceSize(const aclTensor* distinct_, const aclTensor* groups_, const aclTensor* indices_, const aclTensor* values_, aclTensor* out_indices_, aclTensor* sums_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCoalesceSparse", {distinct_, groups_, indices_, values_, out_indices_, sums_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCoalesceSparse)

extern "C" aclnnStatus aclnnIndexAddGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* source_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexAdd", {self_, dim_, index_, source_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexAdd)

extern "C" aclnnStatus aclnnIndexAddV2GetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* source_, const aclScalar* alpha_, int64_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexAddV2", {self_, dim_, index_, source_, alpha_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexAddV2)

extern "C" aclnnStatus aclnnIndexCopyGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* source_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexCopy", {self_, dim_, index_, source_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexCopy)

extern "C" aclnnStatus aclnnIndexFillGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexFill", {self_, dim_, index_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexFill)

extern "C" aclnnStatus aclnnIndexFillTensorGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclIntArray* index_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexFillTensor", {self_, dim_, index_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexFillTensor)

extern "C" aclnnStatus aclnnIndexPutImplGetWorkspaceSize(aclTensor* self_, const aclTensorList* indices_, const aclTensor* values_, bool accumulate_, bool unsafe_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexPutImpl", {self_, indices_, values_, accumulate_, unsafe_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexPutImpl)

extern "C" aclnnStatus aclnnInplaceIndexCopyGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* source_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceIndexCopy", {self_, dim_, index_, source_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceIndexCopy)

extern "C" aclnnStatus aclnnInplaceIndexFillGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclScalar* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceIndexFill", {self_, dim_, index_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceIndexFill)

extern "C" aclnnStatus aclnnInplaceIndexFillTensorGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclIntArray* index_, const aclScalar* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceIndexFillTensor", {self_, dim_, index_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceIndexFillTensor)

extern "C" aclnnStatus aclnnInplaceMaskedScatterGetWorkspaceSize(aclTensor* self_, const aclTensor* mask_, const aclTensor* source_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceMaskedScatter", {self_, mask_, source_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceMaskedScatter)

extern "C" aclnnStatus aclnnInplacePutGetWorkspaceSize(aclTensor* self_, const aclTensor* index_, const aclTensor* source_, bool accumulate_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplacePut", {self_, index_, source_, accumulate_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplacePut)

extern "C" aclnnStatus aclnnInplaceScatterGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, int64_t reduce_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceScatter", {self_, dim_, index_, src_, reduce_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceScatter)

extern "C" aclnnStatus aclnnInplaceScatterReduceGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, int64_t reduce_, bool include_self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceScatterReduce", {self_, dim_, index_, src_, reduce_, include_self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceScatterReduce)

extern "C" aclnnStatus aclnnInplaceScatterUpdateGetWorkspaceSize(aclTensor* self_, const aclTensor* indices_, const aclTensor* updates_, int64_t axis_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceScatterUpdate", {self_, indices_, updates_, axis_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceScatterUpdate)

extern "C" aclnnStatus aclnnInplaceScatterValueGetWorkspaceSize(aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclScalar* value_, int64_t reduce_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceScatterValue", {self_, dim_, index_, value_, reduce_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceScatterValue)

extern "C" aclnnStatus aclnnScatterGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, int64_t reduce_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatter", {self_, dim_, index_, src_, reduce_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatter)

extern "C" aclnnStatus aclnnScatterAddGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterAdd", {self_, dim_, index_, src_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterAdd)

extern "C" aclnnStatus aclnnScatterListGetWorkspaceSize(aclTensorList* targets_, const aclTensor* places_, const aclTensor* updates_, const aclTensor* mask_, const char* mode_, int64_t dim_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterList", {targets_, places_, updates_, mask_, mode_, dim_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterList)

extern "C" aclnnStatus aclnnScatterNdUpdateGetWorkspaceSize(aclTensor* self_, const aclTensor* indices_, const aclTensor* updates_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterNdUpdate", {self_, indices_, updates_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterNdUpdate)

extern "C" aclnnStatus aclnnScatterReduceGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, int64_t reduce_, bool include_self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterReduce", {self_, dim_, index_, src_, reduce_, include_self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterReduce)

extern "C" aclnnStatus aclnnScatterValueGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclScalar* value_, int64_t reduce_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterValue", {self_, dim_, index_, value_, reduce_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterValue)
