// Generated from torch_ascend_ops/host/kernels/linalg/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclStftGetWorkspaceSize(const aclTensor* self_, const aclTensor* window_, aclTensor* out_, int64_t n_fft_, int64_t hop_length_, int64_t win_length_, bool normalized_, bool onesided_, bool return_complex_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclStft", {self_, window_, out_, n_fft_, hop_length_, win_length_, normalized_, onesided_, return_complex_}, size, executor);
}
ACLNN_PHASE_TWO(aclStft)

extern "C" aclnnStatus aclnnCdistGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, float p_, int64_t compute_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCdist", {x1_, x2_, p_, compute_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCdist)

extern "C" aclnnStatus aclnnCdistBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x1_, const aclTensor* x2_, const aclTensor* distances_, float p_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCdistBackward", {grad_, x1_, x2_, distances_, p_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCdistBackward)

extern "C" aclnnStatus aclnnInverseGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInverse", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInverse)

extern "C" aclnnStatus aclnnLinalgCholeskyGetWorkspaceSize(const aclTensor* self_, bool upper_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinalgCholesky", {self_, upper_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinalgCholesky)

extern "C" aclnnStatus aclnnLinalgCrossGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinalgCross", {self_, other_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinalgCross)

extern "C" aclnnStatus aclnnLinalgQrGetWorkspaceSize(const aclTensor* self_, int64_t mode_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinalgQr", {self_, mode_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinalgQr)

extern "C" aclnnStatus aclnnPdistGetWorkspaceSize(const aclTensor* self_, float p_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPdist", {self_, p_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPdist)

extern "C" aclnnStatus aclnnSlogdetGetWorkspaceSize(const aclTensor* self_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSlogdet", {self_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSlogdet)

extern "C" aclnnStatus aclnnSvdGetWorkspaceSize(const aclTensor* self_, bool full_matrices_, bool compute_uv_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSvd", {self_, full_matrices_, compute_uv_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSvd)

extern "C" aclnnStatus aclnnTraceGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTrace", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTrace)

extern "C" aclnnStatus aclnnTriangularSolveGetWorkspaceSize(const aclTensor* self_, const aclTensor* matrix_, bool upper_, bool transpose_, bool unitriangular_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTriangularSolve", {self_, matrix_, upper_, transpose_, unitriangular_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTriangularSolve)
