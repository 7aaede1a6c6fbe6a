// Generated from torch_ascend_ops/host/kernels/indexing/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnCoalesceSparseGetWorkspaceSize(const aclTensor* distinct_, const aclTensor* groups_, const aclTensor* indices_, const aclTensor* values_, aclTensor* out_indices_, aclTensor* sums_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCoalesceSparse", {distinct_, groups_, indices_, values_, out_indices_, sums_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCoalesceSparse)

extern "C" aclnnStatus aclnnEmbeddingGetWorkspaceSize(const aclTensor* weight_, const aclTensor* indices_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEmbedding", {weight_, indices_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEmbedding)

extern "C" aclnnStatus aclnnEmbeddingBagGetWorkspaceSize(const aclTensor* weight_, const aclTensor* indices_, const aclTensor* offsets_, bool scale_by_frequency_, int64_t mode_, bool sparse_, const aclTensor* sample_weights_, bool has_last_offset_, int64_t padding_, aclTensor* out_, aclTensor* bag_of_index_, aclTensor* bag_sizes_, aclTensor* max_indices_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEmbeddingBag", {weight_, indices_, offsets_, scale_by_frequency_, mode_, sparse_, sample_weights_, has_last_offset_, padding_, out_, bag_of_index_, bag_sizes_, max_indices_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEmbeddingBag)

extern "C" aclnnStatus aclnnEmbeddingDenseBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* indices_, uint64_t rows_, uint64_t padding_, bool scale_by_frequency_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEmbeddingDenseBackward", {grad_, indices_, rows_, padding_, scale_by_frequency_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEmbeddingDenseBackward)

extern "C" aclnnStatus aclnnEmbeddingRenormGetWorkspaceSize(aclTensor* self_, const aclTensor* indices_, double max_norm_, double order_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEmbeddingRenorm", {self_, indices_, max_norm_, order_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEmbeddingRenorm)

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

extern "C" aclnnStatus aclnnIndexSelectGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIndexSelect", {self_, dim_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIndexSelect)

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

extern "C" aclnnStatus aclnnScatterGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, int64_t reduce_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatter", {self_, dim_, index_, src_, reduce_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatter)

extern "C" aclnnStatus aclnnScatterAddGetWorkspaceSize(const aclTensor* self_, int64_t dim_, const aclTensor* index_, const aclTensor* src_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterAdd", {self_, dim_, index_, src_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterAdd)

extern "C" aclnnStatus aclnnScatterListGetWorkspaceSize(aclTensorList* targets_, const aclTensor* indices_, const aclTensor* updates_, const aclTensor* mask_, const char* mode_, int64_t axis_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterList", {targets_, indices_, updates_, mask_, mode_, axis_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterList)

extern "C" aclnnStatus aclnnScatterNdUpdateGetWorkspaceSize(aclTensor* x_, const aclTensor* indices_, const aclTensor* updates_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterNdUpdate", {x_, indices_, updates_}, size, executor);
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

extern "C" aclnnStatus aclnnStridedSliceGetWorkspaceSize(const aclTensor* self_, const aclIntArray* begin_, const aclIntArray* end_, const aclIntArray* strides_, int64_t begin_mask_, int64_t end_mask_, int64_t ellipsis_mask_, int64_t new_axis_mask_, int64_t shrink_axis_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStridedSlice", {self_, begin_, end_, strides_, begin_mask_, end_mask_, ellipsis_mask_, new_axis_mask_, shrink_axis_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStridedSlice)

extern "C" aclnnStatus aclnnTakeGetWorkspaceSize(const aclTensor* self_, const aclTensor* index_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTake", {self_, index_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTake)
