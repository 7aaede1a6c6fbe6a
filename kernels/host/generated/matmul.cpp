// Generated from torch_ascend_ops/host/kernels/matmul.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddbmmGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddbmm", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddbmm)

extern "C" aclnnStatus aclnnAddmmWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddmmWeightNz", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddmmWeightNz)

extern "C" aclnnStatus aclnnAddmvGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat_, const aclTensor* vec_, const aclScalar* alpha_, const aclScalar* beta_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddmv", {self_, mat_, vec_, alpha_, beta_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddmv)

extern "C" aclnnStatus aclnnAddrGetWorkspaceSize(const aclTensor* self_, const aclTensor* vec1_, const aclTensor* vec2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddr", {self_, vec1_, vec2_, beta_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddr)

extern "C" aclnnStatus aclnnBaddbmmGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBaddbmm", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBaddbmm)

extern "C" aclnnStatus aclnnBatchMatMulGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchMatMul", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchMatMul)

extern "C" aclnnStatus aclnnBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchMatMulWeightNz", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchMatMulWeightNz)

extern "C" aclnnStatus aclnnDotGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDot", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDot)

extern "C" aclnnStatus aclnnInplaceAddmmGetWorkspaceSize(aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddmm", {self_, mat1_, mat2_, beta_, alpha_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddmm)

extern "C" aclnnStatus aclnnInplaceAddrGetWorkspaceSize(aclTensor* self_, const aclTensor* vec1_, const aclTensor* vec2_, const aclScalar* beta_, const aclScalar* alpha_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddr", {self_, vec1_, vec2_, beta_, alpha_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddr)

extern "C" aclnnStatus aclnnMatmulWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulWeightNz", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulWeightNz)

extern "C" aclnnStatus aclnnMvGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMv", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMv)

extern "C" aclnnStatus aclnnTransposeBatchMatMulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* scale_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int8_t cube_math_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeBatchMatMul", {x1_, x2_, bias_, scale_, perm_x1_, perm_x2_, perm_y_, cube_math_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeBatchMatMul)

extern "C" aclnnStatus aclnnTransposeBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* scale_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int8_t cube_math_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeBatchMatMulWeightNz", {x1_, x2_, bias_, scale_, perm_x1_, perm_x2_, perm_y_, cube_math_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeBatchMatMulWeightNz)
