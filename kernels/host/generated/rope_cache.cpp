// Generated from torch_ascend_ops/host/kernels/rope_cache.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDequantRopeQuantKvcacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* cos_, const aclTensor* sin_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* index_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclIntArray* splits_, const char* quant_mode_, const char* layout_, bool wants_outputs_, const char* cache_mode_, aclTensor* query_out_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantRopeQuantKvcache", {x_, cos_, sin_, key_cache_, value_cache_, index_, key_scale_, value_scale_, key_offset_, value_offset_, weight_scale_, token_scale_, bias_, splits_, quant_mode_, layout_, wants_outputs_, cache_mode_, query_out_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantRopeQuantKvcache)

extern "C" aclnnStatus aclnnKvRmsNormRopeCacheGetWorkspaceSize(const aclTensor* kv_, const aclTensor* gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* index_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, double epsilon_, const char* cache_mode_, bool wants_outputs_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvRmsNormRopeCache", {kv_, gamma_, cos_, sin_, index_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, epsilon_, cache_mode_, wants_outputs_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvRmsNormRopeCache)

extern "C" aclnnStatus aclnnKvRmsNormRopeCacheV2GetWorkspaceSize(const aclTensor* kv_, const aclTensor* gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* index_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclTensor* value_, double epsilon_, const char* cache_mode_, bool wants_outputs_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvRmsNormRopeCacheV2", {kv_, gamma_, cos_, sin_, index_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, value_, epsilon_, cache_mode_, wants_outputs_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvRmsNormRopeCacheV2)

extern "C" aclnnStatus aclnnQkvRmsNormRopeCacheGetWorkspaceSize(const aclTensor* qkv_, const aclTensor* query_gamma_, const aclTensor* key_gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* slots_, aclTensor* query_out_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclIntArray* sizes_, const aclIntArray* head_counts_, double epsilon_, const char* cache_mode_, aclTensor* query_copy_, aclTensor* key_copy_, aclTensor* value_copy_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQkvRmsNormRopeCache", {qkv_, query_gamma_, key_gamma_, cos_, sin_, slots_, query_out_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, sizes_, head_counts_, epsilon_, cache_mode_, query_copy_, key_copy_, value_copy_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQkvRmsNormRopeCache)
