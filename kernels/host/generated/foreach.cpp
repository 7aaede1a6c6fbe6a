// Generated from torch_ascend_ops/host/kernels/foreach.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnForeachAbsGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAbs", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAbs)

extern "C" aclnnStatus aclnnForeachAcosGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAcos", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAcos)

extern "C" aclnnStatus aclnnForeachAddListV2GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, const aclScalar* alpha_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddListV2", {x_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddListV2)

extern "C" aclnnStatus aclnnForeachAddScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddScalarList)

extern "C" aclnnStatus aclnnForeachAddScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddScalarV2)

extern "C" aclnnStatus aclnnForeachAddcdivScalarListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* first_, const aclTensorList* second_, const aclTensor* values_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddcdivScalarList", {x_, first_, second_, values_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddcdivScalarList)

extern "C" aclnnStatus aclnnForeachAddcdivScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* first_, const aclTensorList* second_, const aclScalar* value_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddcdivScalarV2", {x_, first_, second_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddcdivScalarV2)

extern "C" aclnnStatus aclnnForeachAddcmulScalarListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* first_, const aclTensorList* second_, const aclTensor* values_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddcmulScalarList", {x_, first_, second_, values_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddcmulScalarList)

extern "C" aclnnStatus aclnnForeachAddcmulScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* first_, const aclTensorList* second_, const aclScalar* value_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAddcmulScalarV2", {x_, first_, second_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAddcmulScalarV2)

extern "C" aclnnStatus aclnnForeachAsinGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAsin", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAsin)

extern "C" aclnnStatus aclnnForeachAtanGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachAtan", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachAtan)

extern "C" aclnnStatus aclnnForeachCopyGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachCopy", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachCopy)

extern "C" aclnnStatus aclnnForeachCosGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachCos", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachCos)

extern "C" aclnnStatus aclnnForeachCoshGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachCosh", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachCosh)

extern "C" aclnnStatus aclnnForeachDivListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachDivList", {x_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachDivList)

extern "C" aclnnStatus aclnnForeachDivScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachDivScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachDivScalarList)

extern "C" aclnnStatus aclnnForeachDivScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachDivScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachDivScalarV2)

extern "C" aclnnStatus aclnnForeachErfGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachErf", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachErf)

extern "C" aclnnStatus aclnnForeachErfcGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachErfc", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachErfc)

extern "C" aclnnStatus aclnnForeachExpGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachExp", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachExp)

extern "C" aclnnStatus aclnnForeachExpm1GetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachExpm1", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachExpm1)

extern "C" aclnnStatus aclnnForeachLerpListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* end_, const aclTensorList* weight_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLerpList", {x_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLerpList)

extern "C" aclnnStatus aclnnForeachLerpScalarGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* end_, const aclScalar* weight_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLerpScalar", {x_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLerpScalar)

extern "C" aclnnStatus aclnnForeachLogGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLog", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLog)

extern "C" aclnnStatus aclnnForeachLog10GetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLog10", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLog10)

extern "C" aclnnStatus aclnnForeachLog1pGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLog1p", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLog1p)

extern "C" aclnnStatus aclnnForeachLog2GetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachLog2", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachLog2)

extern "C" aclnnStatus aclnnForeachMaximumListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMaximumList", {x_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMaximumList)

extern "C" aclnnStatus aclnnForeachMaximumScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMaximumScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMaximumScalarList)

extern "C" aclnnStatus aclnnForeachMaximumScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMaximumScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMaximumScalarV2)

extern "C" aclnnStatus aclnnForeachMinimumListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMinimumList", {x_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMinimumList)

extern "C" aclnnStatus aclnnForeachMinimumScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMinimumScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMinimumScalarList)

extern "C" aclnnStatus aclnnForeachMinimumScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMinimumScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMinimumScalarV2)

extern "C" aclnnStatus aclnnForeachMulListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMulList", {x_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMulList)

extern "C" aclnnStatus aclnnForeachMulScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMulScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMulScalarList)

extern "C" aclnnStatus aclnnForeachMulScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachMulScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachMulScalarV2)

extern "C" aclnnStatus aclnnForeachNegGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachNeg", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachNeg)

extern "C" aclnnStatus aclnnForeachNormGetWorkspaceSize(const aclTensorList* x_, const aclScalar* order_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachNorm", {x_, order_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachNorm)

extern "C" aclnnStatus aclnnForeachPowListGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachPowList", {x_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachPowList)

extern "C" aclnnStatus aclnnForeachPowScalarAndTensorGetWorkspaceSize(const aclScalar* base_, const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachPowScalarAndTensor", {base_, x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachPowScalarAndTensor)

extern "C" aclnnStatus aclnnForeachPowScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachPowScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachPowScalarList)

extern "C" aclnnStatus aclnnForeachPowScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachPowScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachPowScalarV2)

extern "C" aclnnStatus aclnnForeachReciprocalGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachReciprocal", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachReciprocal)

extern "C" aclnnStatus aclnnForeachRoundOffNumberV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* mode_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachRoundOffNumberV2", {x_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachRoundOffNumberV2)

extern "C" aclnnStatus aclnnForeachSigmoidGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSigmoid", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSigmoid)

extern "C" aclnnStatus aclnnForeachSignGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSign", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSign)

extern "C" aclnnStatus aclnnForeachSinGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSin", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSin)

extern "C" aclnnStatus aclnnForeachSinhGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSinh", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSinh)

extern "C" aclnnStatus aclnnForeachSqrtGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSqrt", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSqrt)

extern "C" aclnnStatus aclnnForeachSubListV2GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* other_, const aclScalar* alpha_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSubListV2", {x_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSubListV2)

extern "C" aclnnStatus aclnnForeachSubScalarListGetWorkspaceSize(const aclTensorList* x_, const aclScalarList* scalars_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSubScalarList", {x_, scalars_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSubScalarList)

extern "C" aclnnStatus aclnnForeachSubScalarV2GetWorkspaceSize(const aclTensorList* x_, const aclScalar* scalar_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachSubScalarV2", {x_, scalar_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachSubScalarV2)

extern "C" aclnnStatus aclnnForeachTanGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachTan", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachTan)

extern "C" aclnnStatus aclnnForeachTanhGetWorkspaceSize(const aclTensorList* x_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachTanh", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachTanh)

extern "C" aclnnStatus aclnnForeachZeroInplaceGetWorkspaceSize(aclTensorList* x_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachZeroInplace", {x_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachZeroInplace)
