// Generated from torch_ascend_ops/host/kernels/unary.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAbsGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAbs", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAbs)

extern "C" aclnnStatus aclnnAcosGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAcos", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAcos)

extern "C" aclnnStatus aclnnAcoshGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAcosh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAcosh)

extern "C" aclnnStatus aclnnAngleV2GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAngleV2", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAngleV2)

extern "C" aclnnStatus aclnnAsinGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAsin", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAsin)

extern "C" aclnnStatus aclnnAsinhGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAsinh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAsinh)

extern "C" aclnnStatus aclnnAtanGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAtan", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAtan)

extern "C" aclnnStatus aclnnAtanhGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAtanh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAtanh)

extern "C" aclnnStatus aclnnBitwiseNotGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseNot", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseNot)

extern "C" aclnnStatus aclnnCeilGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCeil", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCeil)

extern "C" aclnnStatus aclnnCosGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCos", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCos)

extern "C" aclnnStatus aclnnCoshGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCosh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCosh)

extern "C" aclnnStatus aclnnErfGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnErf", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnErf)

extern "C" aclnnStatus aclnnErfcGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnErfc", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnErfc)

extern "C" aclnnStatus aclnnErfinvGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnErfinv", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnErfinv)

extern "C" aclnnStatus aclnnExpGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnExp", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnExp)

extern "C" aclnnStatus aclnnExp2GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnExp2", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnExp2)

extern "C" aclnnStatus aclnnExpm1GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnExpm1", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnExpm1)

extern "C" aclnnStatus aclnnFloorGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFloor", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFloor)

extern "C" aclnnStatus aclnnFracGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFrac", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFrac)

extern "C" aclnnStatus aclnnInplaceAcosGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAcos", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAcos)

extern "C" aclnnStatus aclnnInplaceAcoshGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAcosh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAcosh)

extern "C" aclnnStatus aclnnInplaceAsinGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAsin", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAsin)

extern "C" aclnnStatus aclnnInplaceAsinhGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAsinh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAsinh)

extern "C" aclnnStatus aclnnInplaceAtanGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAtan", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAtan)

extern "C" aclnnStatus aclnnInplaceAtanhGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAtanh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAtanh)

extern "C" aclnnStatus aclnnInplaceCeilGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCeil", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCeil)

extern "C" aclnnStatus aclnnInplaceCosGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCos", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCos)

extern "C" aclnnStatus aclnnInplaceCoshGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCosh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCosh)

extern "C" aclnnStatus aclnnInplaceErfGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceErf", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceErf)

extern "C" aclnnStatus aclnnInplaceErfcGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceErfc", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceErfc)

extern "C" aclnnStatus aclnnInplaceErfinvGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceErfinv", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceErfinv)

extern "C" aclnnStatus aclnnInplaceExpGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceExp", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceExp)

extern "C" aclnnStatus aclnnInplaceExp2GetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceExp2", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceExp2)

extern "C" aclnnStatus aclnnInplaceExpm1GetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceExpm1", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceExpm1)

extern "C" aclnnStatus aclnnInplaceFloorGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFloor", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFloor)

extern "C" aclnnStatus aclnnInplaceFracGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFrac", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFrac)

extern "C" aclnnStatus aclnnInplaceLogGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLog", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLog)

extern "C" aclnnStatus aclnnInplaceLog10GetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLog10", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLog10)

extern "C" aclnnStatus aclnnInplaceLog1pGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLog1p", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLog1p)

extern "C" aclnnStatus aclnnInplaceLog2GetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLog2", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLog2)

extern "C" aclnnStatus aclnnInplaceLogicalNotGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLogicalNot", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLogicalNot)

extern "C" aclnnStatus aclnnInplaceNanToNumGetWorkspaceSize(aclTensor* self_, float nan_, float posinf_, float neginf_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNanToNum", {self_, nan_, posinf_, neginf_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNanToNum)

extern "C" aclnnStatus aclnnInplaceReciprocalGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceReciprocal", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceReciprocal)

extern "C" aclnnStatus aclnnInplaceRoundDecimalsGetWorkspaceSize(aclTensor* self_, int64_t decimals_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRoundDecimals", {self_, decimals_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRoundDecimals)

extern "C" aclnnStatus aclnnInplaceRsqrtGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRsqrt", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRsqrt)

extern "C" aclnnStatus aclnnInplaceSigmoidGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceSigmoid", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceSigmoid)

extern "C" aclnnStatus aclnnInplaceSinGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceSin", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceSin)

extern "C" aclnnStatus aclnnInplaceSincGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceSinc", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceSinc)

extern "C" aclnnStatus aclnnInplaceSinhGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceSinh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceSinh)

extern "C" aclnnStatus aclnnInplaceSqrtGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceSqrt", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceSqrt)

extern "C" aclnnStatus aclnnInplaceTanGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceTan", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceTan)

extern "C" aclnnStatus aclnnInplaceTanhGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceTanh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceTanh)

extern "C" aclnnStatus aclnnIsFiniteGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsFinite", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsFinite)

extern "C" aclnnStatus aclnnIsNegInfGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsNegInf", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsNegInf)

extern "C" aclnnStatus aclnnIsPosInfGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsPosInf", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsPosInf)

extern "C" aclnnStatus aclnnLogGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLog", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLog)

extern "C" aclnnStatus aclnnLog10GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLog10", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLog10)

extern "C" aclnnStatus aclnnLog1pGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLog1p", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLog1p)

extern "C" aclnnStatus aclnnLog2GetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLog2", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLog2)

extern "C" aclnnStatus aclnnLogicalNotGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalNot", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalNot)

extern "C" aclnnStatus aclnnLogitGetWorkspaceSize(const aclTensor* self_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogit", {self_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogit)

extern "C" aclnnStatus aclnnNanToNumGetWorkspaceSize(const aclTensor* self_, float nan_, float posinf_, float neginf_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanToNum", {self_, nan_, posinf_, neginf_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanToNum)

extern "C" aclnnStatus aclnnNegGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNeg", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNeg)

extern "C" aclnnStatus aclnnReciprocalGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReciprocal", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReciprocal)

extern "C" aclnnStatus aclnnRoundDecimalsGetWorkspaceSize(const aclTensor* self_, int64_t decimals_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRoundDecimals", {self_, decimals_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRoundDecimals)

extern "C" aclnnStatus aclnnRsqrtGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsqrt", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsqrt)

extern "C" aclnnStatus aclnnSigmoidGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSigmoid", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSigmoid)

extern "C" aclnnStatus aclnnSignGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSign", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSign)

extern "C" aclnnStatus aclnnSignbitGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSignbit", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSignbit)

extern "C" aclnnStatus aclnnSinGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSin", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSin)

extern "C" aclnnStatus aclnnSincGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSinc", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSinc)

extern "C" aclnnStatus aclnnSinhGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSinh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSinh)

extern "C" aclnnStatus aclnnSqrtGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSqrt", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSqrt)

extern "C" aclnnStatus aclnnTanGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTan", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTan)

extern "C" aclnnStatus aclnnTanhGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTanh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTanh)

extern "C" aclnnStatus aclnnTruncGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTrunc", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTrunc)
