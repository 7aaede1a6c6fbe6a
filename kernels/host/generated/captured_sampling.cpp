// Generated from torch_ascend_ops/host/kernels/captured_sampling.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDropoutGenMaskV2TensorGetWorkspaceSize(const aclIntArray* shape_, double prob_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclDataType prob_dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMaskV2Tensor", {shape_, prob_, seed_, base_, offset_, prob_dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMaskV2Tensor)

extern "C" aclnnStatus aclnnDropoutV3TensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* noise_shape_, double prob_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclTensor* out_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3Tensor", {self_, noise_shape_, prob_, seed_, base_, offset_, out_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3Tensor)

extern "C" aclnnStatus aclnnInplaceNormalTensorGetWorkspaceSize(aclTensor* self_, float mean_, float std_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNormalTensor", {self_, mean_, std_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNormalTensor)

extern "C" aclnnStatus aclnnInplaceRandomTensorGetWorkspaceSize(aclTensor* self_, int64_t low_, int64_t high_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomTensor", {self_, low_, high_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomTensor)

extern "C" aclnnStatus aclnnInplaceRandomWithoutFromToTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRandomWithoutFromToTensor", {self_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRandomWithoutFromToTensor)

extern "C" aclnnStatus aclnnInplaceUniformTensorGetWorkspaceSize(aclTensor* self_, double low_, double high_, const aclTensor* seed_, const aclTensor* base_, uint64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceUniformTensor", {self_, low_, high_, seed_, base_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceUniformTensor)

extern "C" aclnnStatus aclnnMultinomialTensorGetWorkspaceSize(const aclTensor* self_, int64_t count_, bool replacement_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMultinomialTensor", {self_, count_, replacement_, seed_, base_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMultinomialTensor)

extern "C" aclnnStatus aclnnStatelessExponentialTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* seed_, const aclTensor* base_, int64_t offset_, double rate_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStatelessExponentialTensor", {self_, seed_, base_, offset_, rate_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStatelessExponentialTensor)
