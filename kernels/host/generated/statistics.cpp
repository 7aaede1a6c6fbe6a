// Generated from torch_ascend_ops/host/kernels/statistics.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnBincountGetWorkspaceSize(const aclTensor* self_, const aclTensor* weights_, int64_t min_length_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBincount", {self_, weights_, min_length_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBincount)

extern "C" aclnnStatus aclnnCummaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCummax", {self_, dim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCummax)

extern "C" aclnnStatus aclnnCumminGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCummin", {self_, dim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCummin)

extern "C" aclnnStatus aclnnCumprodGetWorkspaceSize(const aclTensor* self_, const aclScalar* dim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCumprod", {self_, dim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCumprod)

extern "C" aclnnStatus aclnnCumsumGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCumsum", {self_, dim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCumsum)

extern "C" aclnnStatus aclnnHistcGetWorkspaceSize(const aclTensor* self_, int64_t bins_, const aclScalar* low_, const aclScalar* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHistc", {self_, bins_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHistc)

extern "C" aclnnStatus aclnnInplaceRenormGetWorkspaceSize(aclTensor* self_, const aclScalar* order_, int64_t dim_, const aclScalar* max_norm_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRenorm", {self_, order_, dim_, max_norm_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRenorm)

extern "C" aclnnStatus aclnnLinalgVectorNormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, const aclIntArray* dims_, bool keepdim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinalgVectorNorm", {self_, order_, dims_, keepdim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinalgVectorNorm)

extern "C" aclnnStatus aclnnNormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNorm", {self_, order_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNorm)

extern "C" aclnnStatus aclnnRenormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, int64_t dim_, const aclScalar* max_norm_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRenorm", {self_, order_, dim_, max_norm_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRenorm)

extern "C" aclnnStatus aclnnStdGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStd", {self_, dims_, correction_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStd)

extern "C" aclnnStatus aclnnStdMeanCorrectionGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStdMeanCorrection", {self_, dims_, correction_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStdMeanCorrection)

extern "C" aclnnStatus aclnnVarCorrectionGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnVarCorrection", {self_, dims_, correction_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnVarCorrection)

extern "C" aclnnStatus aclnnVarMeanGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnVarMean", {self_, dims_, correction_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnVarMean)
