// Generated from torch_ascend_ops/host/kernels/binary.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAtan2GetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAtan2", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAtan2)

extern "C" aclnnStatus aclnnBitwiseAndScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseAndScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseAndScalar)

extern "C" aclnnStatus aclnnBitwiseAndTensorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBitwiseAndTensor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBitwiseAndTensor)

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

extern "C" aclnnStatus aclnnComplexGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnComplex", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnComplex)

extern "C" aclnnStatus aclnnEqScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEqScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEqScalar)

extern "C" aclnnStatus aclnnEqualGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEqual", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEqual)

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

extern "C" aclnnStatus aclnnInplaceAtan2GetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAtan2", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAtan2)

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

extern "C" aclnnStatus aclnnInplaceEqScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceEqScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceEqScalar)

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

extern "C" aclnnStatus aclnnInplaceLogicalAndGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLogicalAnd", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLogicalAnd)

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

extern "C" aclnnStatus aclnnInplaceRemainderTensorScalarGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRemainderTensorScalar", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRemainderTensorScalar)

extern "C" aclnnStatus aclnnInplaceRemainderTensorTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRemainderTensorTensor", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRemainderTensorTensor)

extern "C" aclnnStatus aclnnInplaceXLogYScalarOtherGetWorkspaceSize(aclTensor* self_, const aclScalar* other_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceXLogYScalarOther", {self_, other_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceXLogYScalarOther)

extern "C" aclnnStatus aclnnIsCloseGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, double rtol_, double atol_, bool equal_nan_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsClose", {self_, other_, rtol_, atol_, equal_nan_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsClose)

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

extern "C" aclnnStatus aclnnLogicalOrGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalOr", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalOr)

extern "C" aclnnStatus aclnnLogicalXorGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogicalXor", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogicalXor)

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

extern "C" aclnnStatus aclnnNeScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNeScalar", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNeScalar)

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
