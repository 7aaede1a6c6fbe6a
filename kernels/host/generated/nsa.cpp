// Generated from torch_ascend_ops/host/kernels/nsa.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnNsaCompressGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclIntArray* ends_, const char* layout_, int64_t size_, int64_t stride_, int64_t lengths_kind_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompress", {x_, weight_, ends_, layout_, size_, stride_, lengths_kind_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompress)

extern "C" aclnnStatus aclnnNsaCompressAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* mask_, const aclTensor* forced_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, const aclIntArray* block_ends_, double scale_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t size_, int64_t stride_, int64_t block_size_, int64_t count_, aclTensor* largest_, aclTensor* total_, aclTensor* out_, aclTensor* chosen_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressAttention", {query_, key_, value_, mask_, forced_, query_ends_, key_ends_, block_ends_, scale_, heads_, layout_, sparse_mode_, size_, stride_, block_size_, count_, largest_, total_, out_, chosen_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressAttention)

extern "C" aclnnStatus aclnnNsaCompressAttentionInferGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* mask_, const aclTensor* table_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclIntArray* full_lengths_, const aclTensor* forced_, int64_t heads_, int64_t key_heads_, int64_t block_size_, int64_t count_, int64_t size_, int64_t stride_, double scale_, const char* layout_, int64_t page_size_, int64_t sparse_mode_, aclTensor* out_, aclTensor* chosen_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressAttentionInfer", {query_, key_, value_, mask_, table_, query_lengths_, key_lengths_, full_lengths_, forced_, heads_, key_heads_, block_size_, count_, size_, stride_, scale_, layout_, page_size_, sparse_mode_, out_, chosen_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressAttentionInfer)

extern "C" aclnnStatus aclnnNsaCompressGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclIntArray* ends_, int64_t size_, int64_t stride_, int64_t lengths_kind_, const char* layout_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressGrad", {grad_, x_, weight_, ends_, size_, stride_, lengths_kind_, layout_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressGrad)

extern "C" aclnnStatus aclnnNsaCompressWithCacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* slots_, const aclIntArray* lengths_, const aclTensor* table_, const char* layout_, int64_t size_, int64_t stride_, int64_t lengths_kind_, int64_t page_size_, aclTensor* cache_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressWithCache", {x_, weight_, slots_, lengths_, table_, layout_, size_, stride_, lengths_kind_, page_size_, cache_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressWithCache)

extern "C" aclnnStatus aclnnNsaSelectedAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* mask_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, double scale_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t block_size_, int64_t count_, aclTensor* largest_, aclTensor* total_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttention", {query_, key_, value_, chosen_, mask_, query_ends_, key_ends_, scale_, heads_, layout_, sparse_mode_, block_size_, count_, largest_, total_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttention)

extern "C" aclnnStatus aclnnNsaSelectedAttentionGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* out_, const aclTensor* grad_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* chosen_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, const aclTensor* mask_, double scale_, int64_t block_size_, int64_t count_, int64_t heads_, const char* layout_, int64_t sparse_mode_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttentionGrad", {query_, key_, value_, out_, grad_, largest_, total_, chosen_, query_ends_, key_ends_, mask_, scale_, block_size_, count_, heads_, layout_, sparse_mode_, d_query_, d_key_, d_value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttentionGrad)

extern "C" aclnnStatus aclnnNsaSelectedAttentionInferGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* mask_, const aclTensor* table_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const char* layout_, int64_t heads_, int64_t key_heads_, int64_t block_size_, int64_t count_, int64_t page_size_, double scale_, int64_t sparse_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttentionInfer", {query_, key_, value_, chosen_, mask_, table_, query_lengths_, key_lengths_, layout_, heads_, key_heads_, block_size_, count_, page_size_, scale_, sparse_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttentionInfer)
