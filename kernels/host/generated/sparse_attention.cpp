// Generated from torch_ascend_ops/host/kernels/sparse_attention.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnBlockSparseAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* blocks_, const aclTensor* mask_, const aclIntArray* block_shape_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclTensor* table_, const char* layout_, const char* key_layout_, int64_t key_heads_, int64_t mask_type_, double scale_, int64_t precision_, int64_t page_size_, int64_t before_, int64_t after_, int64_t wants_lse_, aclTensor* out_, aclTensor* lse_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBlockSparseAttention", {query_, key_, value_, blocks_, mask_, block_shape_, query_lengths_, key_lengths_, table_, layout_, key_layout_, key_heads_, mask_type_, scale_, precision_, page_size_, before_, after_, wants_lse_, out_, lse_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBlockSparseAttention)

extern "C" aclnnStatus aclnnBlockSparseAttentionGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* out_, const aclTensor* lse_, const aclTensor* blocks_, const aclTensor* mask_, const aclIntArray* block_shape_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const char* layout_, const char* key_layout_, int64_t key_heads_, int64_t mask_type_, double scale_, int64_t before_, int64_t after_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBlockSparseAttentionGrad", {grad_, query_, key_, value_, out_, lse_, blocks_, mask_, block_shape_, query_lengths_, key_lengths_, layout_, key_layout_, key_heads_, mask_type_, scale_, before_, after_, d_query_, d_key_, d_value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBlockSparseAttentionGrad)

extern "C" aclnnStatus aclnnKvQuantSparseFlashAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* table_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, double scale_, int64_t key_mode_, int64_t value_mode_, int64_t block_size_, const char* layout_, const char* key_layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, int64_t attention_mode_, int64_t scale_storage_, int64_t tile_, int64_t rope_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvQuantSparseFlashAttention", {query_, key_, value_, chosen_, key_scale_, value_scale_, table_, query_lengths_, key_lengths_, scale_, key_mode_, value_mode_, block_size_, layout_, key_layout_, sparse_mode_, before_, after_, attention_mode_, scale_storage_, tile_, rope_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvQuantSparseFlashAttention)

extern "C" aclnnStatus aclnnSparseFlashAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* table_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* query_rope_, const aclTensor* key_rope_, double scale_, int64_t block_size_, const char* layout_, const char* key_layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, int64_t attention_mode_, bool wants_statistics_, aclTensor* out_, aclTensor* largest_, aclTensor* total_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseFlashAttention", {query_, key_, value_, chosen_, table_, query_lengths_, key_lengths_, query_rope_, key_rope_, scale_, block_size_, layout_, key_layout_, sparse_mode_, before_, after_, attention_mode_, wants_statistics_, out_, largest_, total_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseFlashAttention)

extern "C" aclnnStatus aclnnSparseFlashAttentionGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* grad_, const aclTensor* out_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* query_rope_, const aclTensor* key_rope_, double scale_, int64_t block_size_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_value_, aclTensor* d_query_rope_, aclTensor* d_key_rope_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseFlashAttentionGrad", {query_, key_, value_, chosen_, grad_, out_, largest_, total_, query_lengths_, key_lengths_, query_rope_, key_rope_, scale_, block_size_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_value_, d_query_rope_, d_key_rope_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseFlashAttentionGrad)

extern "C" aclnnStatus aclnnSparseFlashAttentionV2GetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* table_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* query_rope_, const aclTensor* key_rope_, const aclTensor* sinks_, double scale_, int64_t block_size_, const char* layout_, const char* key_layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, int64_t attention_mode_, bool wants_statistics_, aclTensor* out_, aclTensor* largest_, aclTensor* total_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseFlashAttentionV2", {query_, key_, value_, chosen_, table_, query_lengths_, key_lengths_, query_rope_, key_rope_, sinks_, scale_, block_size_, layout_, key_layout_, sparse_mode_, before_, after_, attention_mode_, wants_statistics_, out_, largest_, total_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseFlashAttentionV2)
