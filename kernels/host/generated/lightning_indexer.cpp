// Generated from torch_ascend_ops/host/kernels/lightning_indexer.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDenseLightningIndexerGradKLLossGetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* index_largest_, const aclTensor* index_total_, const aclTensor* query_rope_, const aclTensor* key_rope_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDenseLightningIndexerGradKLLoss", {main_query_, main_key_, query_, key_, weights_, largest_, total_, index_largest_, index_total_, query_rope_, key_rope_, query_ends_, key_ends_, scale_, layout_, sparse_mode_, before_, after_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDenseLightningIndexerGradKLLoss)

extern "C" aclnnStatus aclnnDenseLightningIndexerSoftmaxLseGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* largest_, aclTensor* total_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDenseLightningIndexerSoftmaxLse", {query_, key_, weights_, query_ends_, key_ends_, layout_, sparse_mode_, before_, after_, largest_, total_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDenseLightningIndexerSoftmaxLse)

extern "C" aclnnStatus aclnnLightningIndexerGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* table_, const char* layout_, const char* key_layout_, int64_t count_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool wants_values_, aclTensor* chosen_, aclTensor* values_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLightningIndexer", {query_, key_, weights_, query_lengths_, key_lengths_, table_, layout_, key_layout_, count_, sparse_mode_, before_, after_, wants_values_, chosen_, values_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLightningIndexer)

extern "C" aclnnStatus aclnnLightningIndexerGradGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* grad_, const aclTensor* chosen_, const aclTensor* weights_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, int64_t heads_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLightningIndexerGrad", {query_, key_, grad_, chosen_, weights_, query_lengths_, key_lengths_, heads_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLightningIndexerGrad)

extern "C" aclnnStatus aclnnQuantLightningIndexerGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* query_scale_, const aclTensor* key_scale_, const aclTensor* query_lengths_, const aclTensor* key_lengths_, const aclTensor* table_, int64_t query_mode_, int64_t key_mode_, const char* layout_, const char* key_layout_, int64_t count_, int64_t sparse_mode_, int64_t before_, int64_t after_, aclTensor* chosen_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantLightningIndexer", {query_, key_, weights_, query_scale_, key_scale_, query_lengths_, key_lengths_, table_, query_mode_, key_mode_, layout_, key_layout_, count_, sparse_mode_, before_, after_, chosen_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantLightningIndexer)

extern "C" aclnnStatus aclnnSparseLightningIndexerGradKLLossGetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* chosen_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* query_rope_, const aclTensor* key_rope_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseLightningIndexerGradKLLoss", {main_query_, main_key_, query_, key_, weights_, chosen_, largest_, total_, query_rope_, key_rope_, query_ends_, key_ends_, scale_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseLightningIndexerGradKLLoss)

extern "C" aclnnStatus aclnnSparseLightningIndexerGradKLLossV2GetWorkspaceSize(const aclTensor* main_query_, const aclTensor* main_key_, const aclTensor* query_, const aclTensor* key_, const aclTensor* weights_, const aclTensor* chosen_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* query_rope_, const aclTensor* key_rope_, const aclIntArray* query_ends_, const aclIntArray* key_ends_, const aclTensor* sinks_, double scale_, const char* layout_, int64_t sparse_mode_, int64_t before_, int64_t after_, bool deterministic_, aclTensor* d_query_, aclTensor* d_key_, aclTensor* d_weights_, aclTensor* loss_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSparseLightningIndexerGradKLLossV2", {main_query_, main_key_, query_, key_, weights_, chosen_, largest_, total_, query_rope_, key_rope_, query_ends_, key_ends_, sinks_, scale_, layout_, sparse_mode_, before_, after_, deterministic_, d_query_, d_key_, d_weights_, loss_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSparseLightningIndexerGradKLLossV2)
