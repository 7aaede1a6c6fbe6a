// Generated from torch_ascend_ops/host/kernels/rotary/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnApplyRotaryPosEmbGetWorkspaceSize(aclTensor* query_, aclTensor* key_, const aclTensor* cos_, const aclTensor* sin_, int64_t layout_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyRotaryPosEmb", {query_, key_, cos_, sin_, layout_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyRotaryPosEmb)

extern "C" aclnnStatus aclnnApplyRotaryPosEmbV2GetWorkspaceSize(aclTensor* query_, aclTensor* key_, const aclTensor* cos_, const aclTensor* sin_, int64_t layout_, const char* mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyRotaryPosEmbV2", {query_, key_, cos_, sin_, layout_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyRotaryPosEmbV2)

extern "C" aclnnStatus aclnnInterleaveRopeGetWorkspaceSize(const aclTensor* x_, const aclTensor* cos_, const aclTensor* sin_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInterleaveRope", {x_, cos_, sin_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInterleaveRope)

extern "C" aclnnStatus aclnnRopeWithSinCosCacheGetWorkspaceSize(const aclTensor* positions_, const aclTensor* query_, const aclTensor* key_, const aclTensor* table_, const aclIntArray* sections_, int64_t head_size_, bool pairs_halves_, aclTensor* query_out_, aclTensor* key_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRopeWithSinCosCache", {positions_, query_, key_, table_, sections_, head_size_, pairs_halves_, query_out_, key_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRopeWithSinCosCache)

extern "C" aclnnStatus aclnnRopeWithSinCosCacheV2GetWorkspaceSize(const aclTensor* positions_, const aclTensor* query_, const aclTensor* key_, const aclTensor* table_, const aclIntArray* sections_, int64_t head_size_, bool pairs_halves_, int64_t interleaves_, aclTensor* query_out_, aclTensor* key_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRopeWithSinCosCacheV2", {positions_, query_, key_, table_, sections_, head_size_, pairs_halves_, interleaves_, query_out_, key_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRopeWithSinCosCacheV2)

extern "C" aclnnStatus aclnnRotaryPositionEmbeddingGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* cos_, const aclTensor* sin_, const aclTensor* x_, int64_t mode_, aclTensor* dx_, aclTensor* d_cos_, aclTensor* d_sin_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRotaryPositionEmbeddingGrad", {grad_, cos_, sin_, x_, mode_, dx_, d_cos_, d_sin_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRotaryPositionEmbeddingGrad)

extern "C" aclnnStatus aclnnRotaryPositionEmbeddingV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* cos_, const aclTensor* sin_, int64_t mode_, const aclTensor* rotation_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRotaryPositionEmbeddingV2", {x_, cos_, sin_, mode_, rotation_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRotaryPositionEmbeddingV2)
