// Generated from torch_ascend_ops/host/kernels/dropout.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDropoutDoMaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* mask_, double prob_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutDoMask", {self_, mask_, prob_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutDoMask)

extern "C" aclnnStatus aclnnDropoutGenMaskGetWorkspaceSize(const aclIntArray* shape_, double prob_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMask", {shape_, prob_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMask)

extern "C" aclnnStatus aclnnDropoutGenMaskV2GetWorkspaceSize(const aclIntArray* shape_, double prob_, int64_t seed_, int64_t offset_, aclDataType prob_dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutGenMaskV2", {shape_, prob_, seed_, offset_, prob_dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutGenMaskV2)

extern "C" aclnnStatus aclnnDropoutV3GetWorkspaceSize(const aclTensor* self_, const aclTensor* noise_shape_, double prob_, int64_t seed_, int64_t offset_, aclTensor* out_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3", {self_, noise_shape_, prob_, seed_, offset_, out_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3)

extern "C" aclnnStatus aclnnDropoutV3GradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* mask_, double scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDropoutV3Grad", {grad_, mask_, scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDropoutV3Grad)
