// Generated from torch_ascend_ops/host/kernels/elementwise/ by `make generate`. Do not edit.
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

extern "C" aclnnStatus aclnnAtan2GetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAtan2", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAtan2)

extern "C" aclnnStatus aclnnAtanhGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAtanh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAtanh)

extern "C" aclnnStatus aclnnBitwiseAndScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseAndScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseAndScalar)

extern "C" aclnnStatus aclnnBitwiseAndTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseAndTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseAndTensor)

extern "C" aclnnStatus aclnnBitwiseNotGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseNot", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseNot)

extern "C" aclnnStatus aclnnBitwiseOrScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseOrScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseOrScalar)

extern "C" aclnnStatus aclnnBitwiseOrTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseOrTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseOrTensor)

extern "C" aclnnStatus aclnnBitwiseXorScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseXorScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseXorScalar)

extern "C" aclnnStatus aclnnBitwiseXorTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseXorTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseXorTensor)

extern "C" aclnnStatus aclnnCeilGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCeil", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCeil)

extern "C" aclnnStatus aclnnClampGetWorkspaceSize(const aclTensor* self_, const aclScalar* low_, const aclScalar* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClamp", {self_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClamp)

extern "C" aclnnStatus aclnnClampMaxGetWorkspaceSize(const aclTensor* self_, const aclScalar* bound_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMax", {self_, bound_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMax)

extern "C" aclnnStatus aclnnClampMaxTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMaxTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMaxTensor)

extern "C" aclnnStatus aclnnClampMinGetWorkspaceSize(const aclTensor* self_, const aclScalar* bound_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMin", {self_, bound_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMin)

extern "C" aclnnStatus aclnnClampMinTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampMinTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampMinTensor)

extern "C" aclnnStatus aclnnClampTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* low_, const aclTensor* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClampTensor", {self_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClampTensor)

extern "C" aclnnStatus aclnnComplexGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnComplex", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnComplex)

extern "C" aclnnStatus aclnnCosGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCos", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCos)

extern "C" aclnnStatus aclnnCoshGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCosh", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCosh)

extern "C" aclnnStatus aclnnDivModGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, int32_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDivMod", {self_, other_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDivMod)

extern "C" aclnnStatus aclnnDivModsGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, int32_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDivMods", {self_, other_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDivMods)

extern "C" aclnnStatus aclnnEqScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEqScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEqScalar)

extern "C" aclnnStatus aclnnEqualGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEqual", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEqual)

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

extern "C" aclnnStatus aclnnFloorDivideGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFloorDivide", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFloorDivide)

extern "C" aclnnStatus aclnnFloorDividesGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFloorDivides", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFloorDivides)

extern "C" aclnnStatus aclnnFmodScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFmodScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFmodScalar)

extern "C" aclnnStatus aclnnFmodTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFmodTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFmodTensor)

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

extern "C" aclnnStatus aclnnFracGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFrac", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFrac)

extern "C" aclnnStatus aclnnGcdGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGcd", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGcd)

extern "C" aclnnStatus aclnnGeScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeScalar)

extern "C" aclnnStatus aclnnGeTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeTensor)

extern "C" aclnnStatus aclnnGtScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGtScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGtScalar)

extern "C" aclnnStatus aclnnGtTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGtTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGtTensor)

extern "C" aclnnStatus aclnnInplaceAcosGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAcos", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAcos)

extern "C" aclnnStatus aclnnInplaceAcoshGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAcosh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAcosh)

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

extern "C" aclnnStatus aclnnInplaceAtan2GetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAtan2", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAtan2)

extern "C" aclnnStatus aclnnInplaceAtanhGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAtanh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAtanh)

extern "C" aclnnStatus aclnnInplaceBitwiseAndScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBitwiseAndScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBitwiseAndScalar)

extern "C" aclnnStatus aclnnInplaceBitwiseAndTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBitwiseAndTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBitwiseAndTensor)

extern "C" aclnnStatus aclnnInplaceBitwiseXorScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBitwiseXorScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBitwiseXorScalar)

extern "C" aclnnStatus aclnnInplaceBitwiseXorTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceBitwiseXorTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceBitwiseXorTensor)

extern "C" aclnnStatus aclnnInplaceCeilGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCeil", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCeil)

extern "C" aclnnStatus aclnnInplaceClampMaxGetWorkspaceSize(aclTensor* self_, const aclScalar* bound_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceClampMax", {self_, bound_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMax)

extern "C" aclnnStatus aclnnInplaceClampMaxTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceClampMaxTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMaxTensor)

extern "C" aclnnStatus aclnnInplaceClampMinTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceClampMinTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceClampMinTensor)

extern "C" aclnnStatus aclnnInplaceCosGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCos", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCos)

extern "C" aclnnStatus aclnnInplaceCoshGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCosh", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCosh)

extern "C" aclnnStatus aclnnInplaceDivModGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, int32_t mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceDivMod", {self_, other_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceDivMod)

extern "C" aclnnStatus aclnnInplaceDivModsGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, int32_t mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceDivMods", {self_, other_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceDivMods)

extern "C" aclnnStatus aclnnInplaceEqScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceEqScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceEqScalar)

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

extern "C" aclnnStatus aclnnInplaceFloorDivideGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFloorDivide", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFloorDivide)

extern "C" aclnnStatus aclnnInplaceFloorDividesGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFloorDivides", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFloorDivides)

extern "C" aclnnStatus aclnnInplaceFmodScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFmodScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFmodScalar)

extern "C" aclnnStatus aclnnInplaceFmodTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFmodTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFmodTensor)

extern "C" aclnnStatus aclnnInplaceFracGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFrac", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFrac)

extern "C" aclnnStatus aclnnInplaceGeScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceGeScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceGeScalar)

extern "C" aclnnStatus aclnnInplaceGeTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceGeTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceGeTensor)

extern "C" aclnnStatus aclnnInplaceGtScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceGtScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceGtScalar)

extern "C" aclnnStatus aclnnInplaceGtTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceGtTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceGtTensor)

extern "C" aclnnStatus aclnnInplaceLeScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLeScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLeScalar)

extern "C" aclnnStatus aclnnInplaceLeTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLeTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLeTensor)

extern "C" aclnnStatus aclnnInplaceLerpGetWorkspaceSize(aclTensor* self_, const aclTensor* end_, const aclTensor* weight_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLerp", {self_, end_, weight_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLerp)

extern "C" aclnnStatus aclnnInplaceLerpsGetWorkspaceSize(aclTensor* self_, const aclTensor* end_, const aclScalar* weight_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLerps", {self_, end_, weight_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLerps)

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

extern "C" aclnnStatus aclnnInplaceLogicalAndGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLogicalAnd", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLogicalAnd)

extern "C" aclnnStatus aclnnInplaceLogicalNotGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLogicalNot", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLogicalNot)

extern "C" aclnnStatus aclnnInplaceLogicalOrGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLogicalOr", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLogicalOr)

extern "C" aclnnStatus aclnnInplaceLtScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLtScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLtScalar)

extern "C" aclnnStatus aclnnInplaceLtTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLtTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLtTensor)

extern "C" aclnnStatus aclnnInplaceNanToNumGetWorkspaceSize(aclTensor* self_, float nan_, float posinf_, float neginf_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNanToNum", {self_, nan_, posinf_, neginf_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNanToNum)

extern "C" aclnnStatus aclnnInplaceNeScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceNeScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceNeScalar)

extern "C" aclnnStatus aclnnInplacePowTensorScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplacePowTensorScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplacePowTensorScalar)

extern "C" aclnnStatus aclnnInplacePowTensorTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplacePowTensorTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplacePowTensorTensor)

extern "C" aclnnStatus aclnnInplaceReciprocalGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceReciprocal", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceReciprocal)

extern "C" aclnnStatus aclnnInplaceRemainderTensorScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRemainderTensorScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRemainderTensorScalar)

extern "C" aclnnStatus aclnnInplaceRemainderTensorTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRemainderTensorTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRemainderTensorTensor)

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

extern "C" aclnnStatus aclnnInplaceXLogYScalarOtherGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceXLogYScalarOther", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceXLogYScalarOther)

extern "C" aclnnStatus aclnnIsCloseGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, double rtol_, double atol_, bool equal_nan_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsClose", {self_, other_, rtol_, atol_, equal_nan_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsClose)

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

extern "C" aclnnStatus aclnnLeScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeScalar)

extern "C" aclnnStatus aclnnLeTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeTensor)

extern "C" aclnnStatus aclnnLeftShiftGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeftShift", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeftShift)

extern "C" aclnnStatus aclnnLeftShiftsGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeftShifts", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeftShifts)

extern "C" aclnnStatus aclnnLerpGetWorkspaceSize(const aclTensor* self_, const aclTensor* end_, const aclTensor* weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLerp", {self_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLerp)

extern "C" aclnnStatus aclnnLerpsGetWorkspaceSize(const aclTensor* self_, const aclTensor* end_, const aclScalar* weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLerps", {self_, end_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLerps)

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

extern "C" aclnnStatus aclnnLogAddExpGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogAddExp", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogAddExp)

extern "C" aclnnStatus aclnnLogAddExp2GetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogAddExp2", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogAddExp2)

extern "C" aclnnStatus aclnnLogicalAndGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalAnd", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalAnd)

extern "C" aclnnStatus aclnnLogicalNotGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalNot", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalNot)

extern "C" aclnnStatus aclnnLogicalOrGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalOr", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalOr)

extern "C" aclnnStatus aclnnLogicalXorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalXor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalXor)

extern "C" aclnnStatus aclnnLogitGetWorkspaceSize(const aclTensor* self_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogit", {self_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogit)

extern "C" aclnnStatus aclnnLtScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLtScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLtScalar)

extern "C" aclnnStatus aclnnLtTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLtTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLtTensor)

extern "C" aclnnStatus aclnnMaximumGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaximum", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaximum)

extern "C" aclnnStatus aclnnMinimumGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMinimum", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMinimum)

extern "C" aclnnStatus aclnnNanToNumGetWorkspaceSize(const aclTensor* self_, float nan_, float posinf_, float neginf_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanToNum", {self_, nan_, posinf_, neginf_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanToNum)

extern "C" aclnnStatus aclnnNeScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNeScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNeScalar)

extern "C" aclnnStatus aclnnNegGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNeg", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNeg)

extern "C" aclnnStatus aclnnPolarGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPolar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPolar)

extern "C" aclnnStatus aclnnPowScalarTensorGetWorkspaceSize(const aclScalar* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPowScalarTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPowScalarTensor)

extern "C" aclnnStatus aclnnPowTensorScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPowTensorScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPowTensorScalar)

extern "C" aclnnStatus aclnnPowTensorTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPowTensorTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPowTensorTensor)

extern "C" aclnnStatus aclnnReciprocalGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReciprocal", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReciprocal)

extern "C" aclnnStatus aclnnRemainderScalarTensorGetWorkspaceSize(const aclScalar* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRemainderScalarTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRemainderScalarTensor)

extern "C" aclnnStatus aclnnRemainderTensorScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRemainderTensorScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRemainderTensorScalar)

extern "C" aclnnStatus aclnnRemainderTensorTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRemainderTensorTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRemainderTensorTensor)

extern "C" aclnnStatus aclnnRightShiftGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRightShift", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRightShift)

extern "C" aclnnStatus aclnnRoundGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRound", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRound)

extern "C" aclnnStatus aclnnRoundDecimalsGetWorkspaceSize(const aclTensor* self_, int64_t decimals_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRoundDecimals", {self_, decimals_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRoundDecimals)

extern "C" aclnnStatus aclnnRsqrtGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsqrt", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsqrt)

extern "C" aclnnStatus aclnnRsubGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsub", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsub)

extern "C" aclnnStatus aclnnRsubsGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRsubs", {self_, other_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRsubs)

extern "C" aclnnStatus aclnnSWhereGetWorkspaceSize(const aclTensor* condition_, const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSWhere", {condition_, self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSWhere)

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

extern "C" aclnnStatus aclnnXLogYScalarOtherGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnXLogYScalarOther", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnXLogYScalarOther)

extern "C" aclnnStatus aclnnXLogYScalarSelfGetWorkspaceSize(const aclScalar* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnXLogYScalarSelf", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnXLogYScalarSelf)

extern "C" aclnnStatus aclnnXLogYTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnXLogYTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnXLogYTensor)
