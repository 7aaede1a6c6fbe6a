// Generated from torch_ascend_ops/host/kernels/kv_cache.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAdvanceStepGetWorkspaceSize(aclTensor* tokens_, const aclTensor* sampled_, aclTensor* positions_, aclTensor* lengths_, aclTensor* slots_, const aclTensor* block_table_, int64_t sequences_, int64_t queries_, int64_t block_size_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdvanceStep", {tokens_, sampled_, positions_, lengths_, slots_, block_table_, sequences_, queries_, block_size_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdvanceStep)

extern "C" aclnnStatus aclnnAdvanceStepV2GetWorkspaceSize(aclTensor* tokens_, const aclTensor* sampled_, aclTensor* positions_, aclTensor* lengths_, aclTensor* slots_, const aclTensor* block_table_, const aclTensor* drafts_, const aclTensor* accepted_, int64_t sequences_, int64_t queries_, int64_t block_size_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdvanceStepV2", {tokens_, sampled_, positions_, lengths_, slots_, block_table_, drafts_, accepted_, sequences_, queries_, block_size_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdvanceStepV2)

extern "C" aclnnStatus aclnnGatherPaKvCacheGetWorkspaceSize(const aclTensor* key_cache_, const aclTensor* value_cache_, const aclTensor* block_table_, const aclTensor* lengths_, aclTensor* key_, aclTensor* value_, const aclTensor* starts_, const char* cache_mode_, bool are_totals_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGatherPaKvCache", {key_cache_, value_cache_, block_table_, lengths_, key_, value_, starts_, cache_mode_, are_totals_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGatherPaKvCache)

extern "C" aclnnStatus aclnnScatterPaCacheGetWorkspaceSize(const aclTensor* key_, aclTensor* key_cache_, const aclTensor* slots_, const aclTensor* windows_, const aclTensor* starts_, const aclTensor* lengths_, const char* cache_mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterPaCache", {key_, key_cache_, slots_, windows_, starts_, lengths_, cache_mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterPaCache)

extern "C" aclnnStatus aclnnScatterPaKvCacheGetWorkspaceSize(const aclTensor* key_, aclTensor* key_cache_, const aclTensor* slots_, const aclTensor* value_, aclTensor* value_cache_, const aclTensor* windows_, const aclTensor* starts_, const aclTensor* lengths_, const char* cache_mode_, const char* scatter_mode_, const aclIntArray* strides_, const aclIntArray* offsets_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterPaKvCache", {key_, key_cache_, slots_, value_, value_cache_, windows_, starts_, lengths_, cache_mode_, scatter_mode_, strides_, offsets_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterPaKvCache)
