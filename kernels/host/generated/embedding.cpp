// Generated from torch_ascend_ops/host/kernels/embedding.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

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
