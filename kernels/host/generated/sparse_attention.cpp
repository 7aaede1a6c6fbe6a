// Generated from torch_ascend_ops/host/kernels/sparse_attention/ by `make generate`. Do not edit.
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

extern "C" aclnnStatus aclnnDenseLightningIndexerGradKLLossGetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* index_largest_, const aclTensor* index_total_, const aclTensor* main_query_rope_, const aclTensor* main_key_rope_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDenseLightningIndexerGradKLLoss", {main_query_, main_key_, query_, key_, weights_, largest_, total_, index_largest_, index_total_, main_query_rope_, main_key_rope_, query_lengths_, key_lengths_, scale_, layout_, sparse_mode_, before_, after_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDenseLightningIndexerGradKLLoss)

extern "C" aclnnStatus aclnnDenseLightningIndexerSoftmaxLseGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* largest_, aclTensor* total_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDenseLightningIndexerSoftmaxLse", {query_, key_, weights_, query_lengths_, key_lengths_, layout_, sparse_mode_, before_, after_, largest_, total_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDenseLightningIndexerSoftmaxLse)

extern "C" aclnnStatus aclnnKvQuantSparseFlashAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* table_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, double scale_, int64_t key_mode_, int64_t value_mode_, int64_t block_size_, const char* layout_, const char* key_layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, int64_t attention_mode_, int64_t scale_storage_, int64_t tile_, int64_t rope_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvQuantSparseFlashAttention", {query_, key_, value_, chosen_, key_scale_, value_scale_, table_, query_lengths_, key_lengths_, scale_, key_mode_, value_mode_, block_size_, layout_, key_layout_, sparse_mode_, before_, after_, attention_mode_, scale_storage_, tile_, rope_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvQuantSparseFlashAttention)

extern "C" aclnnStatus aclnnLightningIndexerGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* table_, const char* layout_, const char* key_layout_, int64_t count_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool wants_values_, aclTensor* best_, aclTensor* values_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLightningIndexer", {query_, key_, weights_, query_lengths_, key_lengths_, table_, layout_, key_layout_, count_, sparse_mode_, before_, after_, wants_values_, best_, values_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLightningIndexer)

extern "C" aclnnStatus aclnnLightningIndexerGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* grad_, const aclTensor* chosen_, const aclTensor* weights_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLightningIndexerGrad", {query_, key_, grad_, chosen_, weights_, query_lengths_, key_lengths_, heads_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLightningIndexerGrad)

extern "C" aclnnStatus aclnnNsaCompressGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclIntArray* lengths_, const char* layout_, int64_t size_, int64_t stride_, int64_t lengths_kind_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompress", {x_, weight_, lengths_, layout_, size_, stride_, lengths_kind_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompress)

extern "C" aclnnStatus aclnnNsaCompressAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* mask_, const aclTensor* forced_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclIntArray* block_ends_, double scale_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t size_, int64_t stride_, int64_t block_size_, int64_t count_, aclTensor* largest_, aclTensor* total_, aclTensor* out_, aclTensor* best_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressAttention", {query_, key_, value_, mask_, forced_, query_lengths_, key_lengths_, block_ends_, scale_, heads_, layout_, sparse_mode_, size_, stride_, block_size_, count_, largest_, total_, out_, best_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressAttention)

extern "C" aclnnStatus aclnnNsaCompressAttentionInferGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* mask_, const aclTensor* table_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclIntArray* full_lengths_, const aclTensor* forced_, int64_t heads_, int64_t key_heads_, int64_t block_size_, int64_t count_, int64_t size_, int64_t stride_, double scale_, const char* layout_, int64_t page_size_, int64_t sparse_mode_, aclTensor* out_, aclTensor* best_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressAttentionInfer", {query_, key_, value_, mask_, table_, query_lengths_, key_lengths_, full_lengths_, forced_, heads_, key_heads_, block_size_, count_, size_, stride_, scale_, layout_, page_size_, sparse_mode_, out_, best_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressAttentionInfer)

extern "C" aclnnStatus aclnnNsaCompressGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclIntArray* lengths_, int64_t size_, int64_t stride_, int64_t lengths_kind_, const char* layout_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressGrad", {grad_, x_, weight_, lengths_, size_, stride_, lengths_kind_, layout_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressGrad)

extern "C" aclnnStatus aclnnNsaCompressWithCacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* slots_, const aclIntArray* lengths_, const aclTensor* table_, const char* layout_, int64_t size_, int64_t stride_, int64_t lengths_kind_, int64_t page_size_, aclTensor* cache_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaCompressWithCache", {x_, weight_, slots_, lengths_, table_, layout_, size_, stride_, lengths_kind_, page_size_, cache_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaCompressWithCache)

extern "C" aclnnStatus aclnnNsaSelectedAttentionGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* mask_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, double scale_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t block_size_, int64_t count_, aclTensor* largest_, aclTensor* total_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttention", {query_, key_, value_, chosen_, mask_, query_lengths_, key_lengths_, scale_, heads_, layout_, sparse_mode_, block_size_, count_, largest_, total_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttention)

extern "C" aclnnStatus aclnnNsaSelectedAttentionGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* out_, const aclTensor* grad_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* chosen_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclTensor* mask_, double scale_, int64_t block_size_, int64_t count_, int64_t heads_, const char* layout_, int64_t sparse_mode_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttentionGrad", {query_, key_, value_, out_, grad_, largest_, total_, chosen_, query_lengths_, key_lengths_, mask_, scale_, block_size_, count_, heads_, layout_, sparse_mode_, d_query_, d_key_, d_value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttentionGrad)

extern "C" aclnnStatus aclnnNsaSelectedAttentionInferGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* chosen_, const aclTensor* mask_, const aclTensor* table_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const char* layout_, int64_t heads_, int64_t key_heads_, int64_t block_size_, int64_t count_, int64_t page_size_, double scale_, int64_t sparse_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNsaSelectedAttentionInfer", {query_, key_, value_, chosen_, mask_, table_, query_lengths_, key_lengths_, layout_, heads_, key_heads_, block_size_, count_, page_size_, scale_, sparse_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNsaSelectedAttentionInfer)

extern "C" aclnnStatus aclnnQuantLightningIndexerGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* query_scale_, const aclTensor* key_scale_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* table_, int64_t query_mode_, int64_t key_mode_, const char* layout_, const char* key_layout_, int64_t count_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* best_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantLightningIndexer", {query_, key_, weights_, query_scale_, key_scale_, query_lengths_, key_lengths_, table_, query_mode_, key_mode_, layout_, key_layout_, count_, sparse_mode_, before_, after_, best_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantLightningIndexer)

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

extern "C" aclnnStatus aclnnSparseLightningIndexerGradKLLossGetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* chosen_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* main_query_rope_, const aclTensor* main_key_rope_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseLightningIndexerGradKLLoss", {main_query_, main_key_, query_, key_, weights_, chosen_, largest_, total_, main_query_rope_, main_key_rope_, query_lengths_, key_lengths_, scale_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseLightningIndexerGradKLLoss)

extern "C" aclnnStatus aclnnSparseLightningIndexerGradKLLossV2GetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* chosen_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* main_query_rope_, const aclTensor* main_key_rope_, const aclIntArray* query_lengths_, const aclIntArray* key_lengths_, const aclTensor* sinks_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseLightningIndexerGradKLLossV2", {main_query_, main_key_, query_, key_, weights_, chosen_, largest_, total_, main_query_rope_, main_key_rope_, query_lengths_, key_lengths_, sinks_, scale_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseLightningIndexerGradKLLossV2)
