// Generated from torch_ascend_ops/host/kernels/caches/ by `make generate`. Do not edit.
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

extern "C" aclnnStatus aclnnDequantRopeQuantKvcacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* cos_, const aclTensor* sin_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* index_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclTensor* weight_scale_, const aclTensor* token_scale_, const aclTensor* bias_, const aclIntArray* splits_, const char* quant_mode_, const char* layout_, bool wants_outputs_, const char* cache_mode_, aclTensor* query_out_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDequantRopeQuantKvcache", {x_, cos_, sin_, key_cache_, value_cache_, index_, key_scale_, value_scale_, key_offset_, value_offset_, weight_scale_, token_scale_, bias_, splits_, quant_mode_, layout_, wants_outputs_, cache_mode_, query_out_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDequantRopeQuantKvcache)

extern "C" aclnnStatus aclnnGatherPaKvCacheGetWorkspaceSize(const aclTensor* key_cache_, const aclTensor* value_cache_, const aclTensor* block_table_, const aclTensor* lengths_, aclTensor* key_, aclTensor* value_, const aclTensor* starts_, const char* cache_mode_, bool are_totals_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGatherPaKvCache", {key_cache_, value_cache_, block_table_, lengths_, key_, value_, starts_, cache_mode_, are_totals_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGatherPaKvCache)

extern "C" aclnnStatus aclnnKvRmsNormRopeCacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* index_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, double epsilon_, const char* cache_mode_, bool wants_outputs_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvRmsNormRopeCache", {x_, gamma_, cos_, sin_, index_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, epsilon_, cache_mode_, wants_outputs_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvRmsNormRopeCache)

extern "C" aclnnStatus aclnnKvRmsNormRopeCacheV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* index_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclTensor* value_, double epsilon_, const char* cache_mode_, bool wants_outputs_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKvRmsNormRopeCacheV2", {x_, gamma_, cos_, sin_, index_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, value_, epsilon_, cache_mode_, wants_outputs_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKvRmsNormRopeCacheV2)

extern "C" aclnnStatus aclnnMlaPrologV2WeightNzGetWorkspaceSize(const aclTensor* x_, const aclTensor* query_down_, const aclTensor* query_up_, const aclTensor* key_up_, const aclTensor* key_down_, const aclTensor* query_gamma_, const aclTensor* key_gamma_, const aclTensor* sin_, const aclTensor* cos_, const aclTensor* index_, aclTensor* latent_cache_, aclTensor* rope_cache_, const aclTensor* x_scale_, const aclTensor* query_down_scale_, const aclTensor* query_up_scale_, const aclTensor* key_down_scale_, const aclTensor* latent_scale_, const aclTensor* rope_scale_, const aclTensor* smoothing_, double rmsnorm_epsilon_cq_, double rmsnorm_epsilon_ckv_, const char* cache_mode_, aclTensor* query_, aclTensor* query_rope_, aclTensor* query_scale_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMlaPrologV2WeightNz", {x_, query_down_, query_up_, key_up_, key_down_, query_gamma_, key_gamma_, sin_, cos_, index_, latent_cache_, rope_cache_, x_scale_, query_down_scale_, query_up_scale_, key_down_scale_, latent_scale_, rope_scale_, smoothing_, rmsnorm_epsilon_cq_, rmsnorm_epsilon_ckv_, cache_mode_, query_, query_rope_, query_scale_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMlaPrologV2WeightNz)

extern "C" aclnnStatus aclnnMlaPrologV3WeightNzGetWorkspaceSize(const aclTensor* x_, const aclTensor* query_down_, const aclTensor* query_up_, const aclTensor* key_up_, const aclTensor* key_down_, const aclTensor* query_gamma_, const aclTensor* key_gamma_, const aclTensor* sin_, const aclTensor* cos_, aclTensor* latent_cache_, aclTensor* rope_cache_, const aclTensor* index_, const aclTensor* x_scale_, const aclTensor* query_down_scale_, const aclTensor* query_up_scale_, const aclTensor* key_down_scale_, const aclTensor* latent_scale_, const aclTensor* rope_scale_, const aclTensor* smoothing_, const aclTensor* ends_, const aclTensor* clip_, double rmsnorm_epsilon_cq_, double rmsnorm_epsilon_ckv_, const char* cache_mode_, int64_t weight_quantisation_, int64_t cache_quantisation_, int64_t query_quantisation_, int64_t holds_rope_, int64_t holds_scales_, int64_t tile_size_, double query_factor_, double key_factor_, aclTensor* query_, aclTensor* query_rope_, aclTensor* query_scale_, aclTensor* query_latent_, aclTensor* query_latent_scale_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMlaPrologV3WeightNz", {x_, query_down_, query_up_, key_up_, key_down_, query_gamma_, key_gamma_, sin_, cos_, latent_cache_, rope_cache_, index_, x_scale_, query_down_scale_, query_up_scale_, key_down_scale_, latent_scale_, rope_scale_, smoothing_, ends_, clip_, rmsnorm_epsilon_cq_, rmsnorm_epsilon_ckv_, cache_mode_, weight_quantisation_, cache_quantisation_, query_quantisation_, holds_rope_, holds_scales_, tile_size_, query_factor_, key_factor_, query_, query_rope_, query_scale_, query_latent_, query_latent_scale_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMlaPrologV3WeightNz)

extern "C" aclnnStatus aclnnQkvRmsNormRopeCacheGetWorkspaceSize(const aclTensor* x_, const aclTensor* query_gamma_, const aclTensor* key_gamma_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* index_, aclTensor* query_out_, aclTensor* key_cache_, aclTensor* value_cache_, const aclTensor* key_scale_, const aclTensor* value_scale_, const aclTensor* key_offset_, const aclTensor* value_offset_, const aclIntArray* sizes_, const aclIntArray* head_counts_, double epsilon_, const char* cache_mode_, aclTensor* query_copy_, aclTensor* key_out_, aclTensor* value_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQkvRmsNormRopeCache", {x_, query_gamma_, key_gamma_, cos_, sin_, index_, query_out_, key_cache_, value_cache_, key_scale_, value_scale_, key_offset_, value_offset_, sizes_, head_counts_, epsilon_, cache_mode_, query_copy_, key_out_, value_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQkvRmsNormRopeCache)

extern "C" aclnnStatus aclnnScatterPaCacheGetWorkspaceSize(const aclTensor* key_, aclTensor* key_cache_, const aclTensor* slots_, const aclTensor* windows_, const aclTensor* starts_, const aclTensor* lengths_, const char* cache_mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterPaCache", {key_, key_cache_, slots_, windows_, starts_, lengths_, cache_mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterPaCache)

extern "C" aclnnStatus aclnnScatterPaKvCacheGetWorkspaceSize(const aclTensor* key_, aclTensor* key_cache_, const aclTensor* slots_, const aclTensor* value_, aclTensor* value_cache_, const aclTensor* windows_, const aclTensor* starts_, const aclTensor* lengths_, const char* cache_mode_, const char* scatter_mode_, const aclIntArray* strides_, const aclIntArray* offsets_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScatterPaKvCache", {key_, key_cache_, slots_, value_, value_cache_, windows_, starts_, lengths_, cache_mode_, scatter_mode_, strides_, offsets_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScatterPaKvCache)
