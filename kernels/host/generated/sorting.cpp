// Generated from torch_ascend_ops/host/kernels/sorting.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnBucketizeGetWorkspaceSize(const aclTensor* self_, const aclTensor* boundaries_, bool out_int32_, bool right_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBucketize", {self_, boundaries_, out_int32_, right_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBucketize)

extern "C" aclnnStatus aclnnIsInScalarTensorGetWorkspaceSize(const aclScalar* self_, const aclTensor* candidates_, bool unique_, bool invert_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsInScalarTensor", {self_, candidates_, unique_, invert_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsInScalarTensor)

extern "C" aclnnStatus aclnnIsInTensorScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* candidate_, bool unique_, bool invert_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsInTensorScalar", {self_, candidate_, unique_, invert_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsInTensorScalar)

extern "C" aclnnStatus aclnnKthvalueGetWorkspaceSize(const aclTensor* self_, int64_t k_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKthvalue", {self_, k_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKthvalue)

extern "C" aclnnStatus aclnnMedianGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMedian", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMedian)

extern "C" aclnnStatus aclnnMedianDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMedianDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMedianDim)

extern "C" aclnnStatus aclnnNanMedianGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanMedian", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanMedian)

extern "C" aclnnStatus aclnnNanMedianDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanMedianDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanMedianDim)

extern "C" aclnnStatus aclnnSearchSortedGetWorkspaceSize(const aclTensor* sequence_, const aclTensor* self_, bool out_int32_, bool right_, const aclTensor* sorter_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSearchSorted", {sequence_, self_, out_int32_, right_, sorter_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSearchSorted)

extern "C" aclnnStatus aclnnSearchSortedsGetWorkspaceSize(const aclTensor* sequence_, const aclScalar* self_, bool out_int32_, bool right_, const aclTensor* sorter_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSearchSorteds", {sequence_, self_, out_int32_, right_, sorter_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSearchSorteds)

extern "C" aclnnStatus aclnnSortGetWorkspaceSize(const aclTensor* self_, bool stable_, int64_t dim_, bool descending_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSort", {self_, stable_, dim_, descending_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSort)

extern "C" aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self_, int64_t k_, int64_t dim_, bool largest_, bool sort_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopk", {self_, k_, dim_, largest_, sort_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopk)

extern "C" aclnnStatus aclnnUniqueGetWorkspaceSize(const aclTensor* self_, bool sort_, bool wants_inverse_, aclTensor* values_, aclTensor* inverse_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUnique", {self_, sort_, wants_inverse_, values_, inverse_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUnique)

extern "C" aclnnStatus aclnnUnique2GetWorkspaceSize(const aclTensor* self_, bool sort_, bool wants_inverse_, bool wants_counts_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUnique2", {self_, sort_, wants_inverse_, wants_counts_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUnique2)

extern "C" aclnnStatus aclnnUniqueConsecutiveGetWorkspaceSize(const aclTensor* self_, bool wants_inverse_, bool wants_counts_, int64_t dim_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUniqueConsecutive", {self_, wants_inverse_, wants_counts_, dim_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUniqueConsecutive)

extern "C" aclnnStatus aclnnUniqueDimGetWorkspaceSize(const aclTensor* self_, bool sort_, bool wants_inverse_, int64_t dim_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUniqueDim", {self_, sort_, wants_inverse_, dim_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUniqueDim)
