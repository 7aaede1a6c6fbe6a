// Generated from torch_ascend_ops/host/kernels/token_sampling.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnApplyTopKTopPGetWorkspaceSize(const aclTensor* logits_, const aclTensor* p_, const aclTensor* k_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyTopKTopP", {logits_, p_, k_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyTopKTopP)

extern "C" aclnnStatus aclnnTopKTopPSampleGetWorkspaceSize(const aclTensor* logits_, const aclTensor* k_, const aclTensor* p_, const aclTensor* noise_, double epsilon_, bool wants_logits_, int64_t guess_, aclTensor* chosen_, aclTensor* kept_logits_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopKTopPSample", {logits_, k_, p_, noise_, epsilon_, wants_logits_, guess_, chosen_, kept_logits_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopKTopPSample)

extern "C" aclnnStatus aclnnTopKTopPSampleV2GetWorkspaceSize(const aclTensor* logits_, const aclTensor* k_, const aclTensor* p_, const aclTensor* noise_, const aclTensor* min_p_, double epsilon_, bool wants_logits_, int64_t guess_, int64_t largest_k_, bool are_logits_, bool wants_candidates_, aclTensor* chosen_, aclTensor* kept_logits_, aclTensor* candidates_, aclTensor* shares_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopKTopPSampleV2", {logits_, k_, p_, noise_, min_p_, epsilon_, wants_logits_, guess_, largest_k_, are_logits_, wants_candidates_, chosen_, kept_logits_, candidates_, shares_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopKTopPSampleV2)
