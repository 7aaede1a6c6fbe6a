// Generated from torch_ascend_ops/host/kernels/sampling.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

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

extern "C" aclnnStatus aclnnInplaceRandomGetWorkspaceSize(aclTensor* self_, int64_t low_, int64_t high_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandom", {self_, low_, high_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandom)

extern "C" aclnnStatus aclnnInplaceRandomWithoutFromToGetWorkspaceSize(aclTensor* self_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomWithoutFromTo", {self_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomWithoutFromTo)

extern "C" aclnnStatus aclnnInplaceUniformGetWorkspaceSize(aclTensor* self_, double low_, double high_, uint64_t seed_, uint64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceUniform", {self_, low_, high_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceUniform)

extern "C" aclnnStatus aclnnMultinomialGetWorkspaceSize(const aclTensor* self_, int64_t count_, bool replacement_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMultinomial", {self_, count_, replacement_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMultinomial)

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
