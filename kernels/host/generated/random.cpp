// Generated from torch_ascend_ops/host/kernels/random/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnApplyTopKTopPGetWorkspaceSize(const aclTensor* logits_, const aclTensor* p_, const aclTensor* k_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyTopKTopP", {logits_, p_, k_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyTopKTopP)

extern "C" aclnnStatus aclnnDropoutDoMaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* mask_, double prob_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutDoMask", {self_, mask_, prob_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutDoMask)

extern "C" aclnnStatus aclnnDropoutGenMaskGetWorkspaceSize(const aclIntArray* shape_, double prob_, int64_t seed_, int64_t offset_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMask", {shape_, prob_, seed_, offset_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMask)

extern "C" aclnnStatus aclnnDropoutGenMaskV2GetWorkspaceSize(const aclIntArray* shape_, double prob_, int64_t seed_, int64_t offset_, aclDataType prob_dtype_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMaskV2", {shape_, prob_, seed_, offset_, prob_dtype_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMaskV2)

extern "C" aclnnStatus aclnnDropoutGenMaskV2TensorGetWorkspaceSize(const aclIntArray* shape_, double prob_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclDataType prob_dtype_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMaskV2Tensor", {shape_, prob_, seed_, base_, offset_, prob_dtype_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMaskV2Tensor)

extern "C" aclnnStatus aclnnDropoutV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* noise_shape_, double prob_, int64_t seed_, int64_t offset_, aclTensor* out_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3", {x_, noise_shape_, prob_, seed_, offset_, out_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3)

extern "C" aclnnStatus aclnnDropoutV3GradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* mask_, double scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3Grad", {grad_, mask_, scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3Grad)

extern "C" aclnnStatus aclnnDropoutV3TensorGetWorkspaceSize(const aclTensor* x_, const aclTensor* noise_shape_, double prob_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclTensor* out_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3Tensor", {x_, noise_shape_, prob_, seed_, base_, offset_, out_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3Tensor)

extern "C" aclnnStatus aclnnInplaceBernoulliGetWorkspaceSize(aclTensor* self_, const aclScalar* prob_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBernoulli", {self_, prob_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBernoulli)

extern "C" aclnnStatus aclnnInplaceBernoulliTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* prob_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBernoulliTensor", {self_, prob_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBernoulliTensor)

extern "C" aclnnStatus aclnnInplaceNormalGetWorkspaceSize(aclTensor* self_, float mean_, float std_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNormal", {self_, mean_, std_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNormal)

extern "C" aclnnStatus aclnnInplaceNormalTensorGetWorkspaceSize(aclTensor* self_, float mean_, float std_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNormalTensor", {self_, mean_, std_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNormalTensor)

extern "C" aclnnStatus aclnnInplaceRandomGetWorkspaceSize(aclTensor* self_, int64_t low_, int64_t high_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandom", {self_, low_, high_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandom)

extern "C" aclnnStatus aclnnInplaceRandomTensorGetWorkspaceSize(aclTensor* self_, int64_t low_, int64_t high_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomTensor", {self_, low_, high_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomTensor)

extern "C" aclnnStatus aclnnInplaceRandomWithoutFromToGetWorkspaceSize(aclTensor* self_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomWithoutFromTo", {self_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomWithoutFromTo)

extern "C" aclnnStatus aclnnInplaceRandomWithoutFromToTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomWithoutFromToTensor", {self_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomWithoutFromToTensor)

extern "C" aclnnStatus aclnnInplaceUniformGetWorkspaceSize(aclTensor* self_, double low_, double high_, uint64_t seed_, uint64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceUniform", {self_, low_, high_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceUniform)

extern "C" aclnnStatus aclnnInplaceUniformTensorGetWorkspaceSize(aclTensor* self_, double low_, double high_, const aclTensor* seed_, const aclTensor* base_, uint64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceUniformTensor", {self_, low_, high_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceUniformTensor)

extern "C" aclnnStatus aclnnMultinomialGetWorkspaceSize(const aclTensor* x_, int64_t count_, bool replacement_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMultinomial", {x_, count_, replacement_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMultinomial)

extern "C" aclnnStatus aclnnMultinomialTensorGetWorkspaceSize(const aclTensor* x_, int64_t count_, bool replacement_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMultinomialTensor", {x_, count_, replacement_, seed_, base_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMultinomialTensor)

extern "C" aclnnStatus aclnnNormalFloatFloatGetWorkspaceSize(float mean_, float std_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNormalFloatFloat", {mean_, std_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNormalFloatFloat)

extern "C" aclnnStatus aclnnNormalFloatTensorGetWorkspaceSize(float mean_, const aclTensor* std_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNormalFloatTensor", {mean_, std_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNormalFloatTensor)

extern "C" aclnnStatus aclnnNormalTensorFloatGetWorkspaceSize(const aclTensor* mean_, float std_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNormalTensorFloat", {mean_, std_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNormalTensorFloat)

extern "C" aclnnStatus aclnnNormalTensorTensorGetWorkspaceSize(const aclTensor* mean_, const aclTensor* std_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNormalTensorTensor", {mean_, std_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNormalTensorTensor)

extern "C" aclnnStatus aclnnRandpermGetWorkspaceSize(int64_t n_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRandperm", {n_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRandperm)

extern "C" aclnnStatus aclnnSimThreadExponentialGetWorkspaceSize(aclTensor* self_, int64_t count_, double rate_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSimThreadExponential", {self_, count_, rate_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSimThreadExponential)

extern "C" aclnnStatus aclnnStatelessExponentialTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, double rate_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStatelessExponentialTensor", {self_, seed_, base_, offset_, rate_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStatelessExponentialTensor)

extern "C" aclnnStatus aclnnTopKTopPSampleGetWorkspaceSize(const aclTensor* logits_, const aclTensor* k_, const aclTensor* p_, const aclTensor* noise_, double epsilon_, bool wants_logits_, int64_t guess_, aclTensor* chosen_, aclTensor* kept_logits_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopKTopPSample", {logits_, k_, p_, noise_, epsilon_, wants_logits_, guess_, chosen_, kept_logits_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopKTopPSample)

extern "C" aclnnStatus aclnnTopKTopPSampleV2GetWorkspaceSize(const aclTensor* logits_, const aclTensor* k_, const aclTensor* p_, const aclTensor* noise_, const aclTensor* min_p_, double epsilon_, bool wants_logits_, int64_t guess_, int64_t largest_k_, bool are_logits_, bool wants_candidates_, aclTensor* chosen_, aclTensor* kept_logits_, aclTensor* candidates_, aclTensor* shares_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopKTopPSampleV2", {logits_, k_, p_, noise_, min_p_, epsilon_, wants_logits_, guess_, largest_k_, are_logits_, wants_candidates_, chosen_, kept_logits_, candidates_, shares_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopKTopPSampleV2)
