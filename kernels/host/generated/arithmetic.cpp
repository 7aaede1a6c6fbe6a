// Generated from torch_ascend_ops/host/kernels/arithmetic.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddReluGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRelu", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRelu)

extern "C" aclnnStatus aclnnAddV3GetWorkspaceSize(const aclScalar* self_, const aclTensor* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddV3", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddV3)

extern "C" aclnnStatus aclnnAddcdivGetWorkspaceSize(const aclTensor* self_, const aclTensor* tensor1_, const aclTensor* tensor2_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddcdiv", {self_, tensor1_, tensor2_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddcdiv)

extern "C" aclnnStatus aclnnAddcmulGetWorkspaceSize(const aclTensor* self_, const aclTensor* tensor1_, const aclTensor* tensor2_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddcmul", {self_, tensor1_, tensor2_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddcmul)

extern "C" aclnnStatus aclnnDivModGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, int32_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDivMod", {self_, other_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDivMod)

extern "C" aclnnStatus aclnnDivModsGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, int32_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDivMods", {self_, other_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDivMods)

extern "C" aclnnStatus aclnnInplaceAddReluGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, const aclScalar* alpha_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddRelu", {self_, other_, alpha_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddRelu)

extern "C" aclnnStatus aclnnInplaceAddcdivGetWorkspaceSize(aclTensor* self_, const aclTensor* tensor1_, const aclTensor* tensor2_, const aclScalar* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddcdiv", {self_, tensor1_, tensor2_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddcdiv)

extern "C" aclnnStatus aclnnInplaceAddcmulGetWorkspaceSize(aclTensor* self_, const aclTensor* tensor1_, const aclTensor* tensor2_, const aclScalar* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddcmul", {self_, tensor1_, tensor2_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddcmul)

extern "C" aclnnStatus aclnnInplaceDivModGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, int32_t mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceDivMod", {self_, other_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceDivMod)

extern "C" aclnnStatus aclnnInplaceDivModsGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, int32_t mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceDivMods", {self_, other_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceDivMods)

extern "C" aclnnStatus aclnnInplaceLerpGetWorkspaceSize(aclTensor* self_, const aclTensor* end_, const aclTensor* weight_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLerp", {self_, end_, weight_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLerp)

extern "C" aclnnStatus aclnnInplaceLerpsGetWorkspaceSize(aclTensor* self_, const aclTensor* end_, const aclScalar* weight_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLerps", {self_, end_, weight_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLerps)

extern "C" aclnnStatus aclnnLerpGetWorkspaceSize(const aclTensor* self_, const aclTensor* end_, const aclTensor* weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLerp", {self_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLerp)

extern "C" aclnnStatus aclnnLerpsGetWorkspaceSize(const aclTensor* self_, const aclTensor* end_, const aclScalar* weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLerps", {self_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLerps)

extern "C" aclnnStatus aclnnRsubGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsub", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsub)

extern "C" aclnnStatus aclnnRsubsGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsubs", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsubs)
