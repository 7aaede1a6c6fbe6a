// Generated from torch_ascend_ops/host/kernels/reductions.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAllGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAll", {self_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAll)

extern "C" aclnnStatus aclnnAminmaxGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAminmax", {self_, dims_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAminmax)

extern "C" aclnnStatus aclnnAminmaxAllGetWorkspaceSize(const aclTensor* self_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAminmaxAll", {self_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAminmaxAll)

extern "C" aclnnStatus aclnnAminmaxDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAminmaxDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAminmaxDim)

extern "C" aclnnStatus aclnnAnyGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAny", {self_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAny)

extern "C" aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnArgMax", {self_, dim_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnArgMax)

extern "C" aclnnStatus aclnnArgMinGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnArgMin", {self_, dim_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnArgMin)

extern "C" aclnnStatus aclnnLogSumExpGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSumExp", {self_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSumExp)

extern "C" aclnnStatus aclnnMaxGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMax", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMax)

extern "C" aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxDim)

extern "C" aclnnStatus aclnnMinGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMin", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMin)

extern "C" aclnnStatus aclnnMinDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMinDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMinDim)

extern "C" aclnnStatus aclnnProdGetWorkspaceSize(const aclTensor* self_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnProd", {self_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnProd)

extern "C" aclnnStatus aclnnProdDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnProdDim", {self_, dim_, keepdim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnProdDim)

extern "C" aclnnStatus aclnnReduceNansumGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, bool keepdim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReduceNansum", {self_, dims_, keepdim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReduceNansum)
