// Generated from torch_ascend_ops/host/kernels/reductions/ by `make generate`. Do not edit.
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

extern "C" aclnnStatus aclnnBincountGetWorkspaceSize(const aclTensor* self_, const aclTensor* weights_, int64_t min_length_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBincount", {self_, weights_, min_length_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBincount)

extern "C" aclnnStatus aclnnBucketizeGetWorkspaceSize(const aclTensor* self_, const aclTensor* boundaries_, bool out_int32_, bool right_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBucketize", {self_, boundaries_, out_int32_, right_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBucketize)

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

extern "C" aclnnStatus aclnnIsInScalarTensorGetWorkspaceSize(const aclScalar* self_, const aclTensor* candidates_, bool unique_, bool invert_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsInScalarTensor", {self_, candidates_, unique_, invert_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsInScalarTensor)

extern "C" aclnnStatus aclnnIsInTensorScalarGetWorkspaceSize(const aclTensor* self_, const aclScalar* candidate_, bool unique_, bool invert_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIsInTensorScalar", {self_, candidate_, unique_, invert_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIsInTensorScalar)

extern "C" aclnnStatus aclnnKthvalueGetWorkspaceSize(const aclTensor* self_, int64_t k_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKthvalue", {self_, k_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKthvalue)

extern "C" aclnnStatus aclnnLinalgVectorNormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, const aclIntArray* dims_, bool keepdim_, aclDataType dtype_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinalgVectorNorm", {self_, order_, dims_, keepdim_, dtype_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinalgVectorNorm)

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

extern "C" aclnnStatus aclnnMedianGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMedian", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMedian)

extern "C" aclnnStatus aclnnMedianDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMedianDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMedianDim)

extern "C" aclnnStatus aclnnMinGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMin", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMin)

extern "C" aclnnStatus aclnnMinDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMinDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMinDim)

extern "C" aclnnStatus aclnnNanMedianGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanMedian", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanMedian)

extern "C" aclnnStatus aclnnNanMedianDimGetWorkspaceSize(const aclTensor* self_, int64_t dim_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNanMedianDim", {self_, dim_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNanMedianDim)

extern "C" aclnnStatus aclnnNormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNorm", {self_, order_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNorm)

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

extern "C" aclnnStatus aclnnRenormGetWorkspaceSize(const aclTensor* self_, const aclScalar* order_, int64_t dim_, const aclScalar* max_norm_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRenorm", {self_, order_, dim_, max_norm_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRenorm)

extern "C" aclnnStatus aclnnSearchSortedGetWorkspaceSize(const aclTensor* sequence_, const aclTensor* self_, bool out_int32_, bool right_, const aclTensor* sorter_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSearchSorted", {sequence_, self_, out_int32_, right_, sorter_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSearchSorted)

extern "C" aclnnStatus aclnnSearchSortedsGetWorkspaceSize(const aclTensor* sequence_, const aclScalar* self_, bool out_int32_, bool right_, const aclTensor* sorter_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSearchSorteds", {sequence_, self_, out_int32_, right_, sorter_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSearchSorteds)

extern "C" aclnnStatus aclnnSortGetWorkspaceSize(const aclTensor* self_, bool stable_, int64_t dim_, bool descending_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSort", {self_, stable_, dim_, descending_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSort)

extern "C" aclnnStatus aclnnStdGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStd", {self_, dims_, correction_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStd)

extern "C" aclnnStatus aclnnStdMeanCorrectionGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStdMeanCorrection", {self_, dims_, correction_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStdMeanCorrection)

extern "C" aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self_, int64_t k_, int64_t dim_, bool largest_, bool sort_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTopk", {self_, k_, dim_, largest_, sort_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTopk)

extern "C" aclnnStatus aclnnUniqueGetWorkspaceSize(const aclTensor* x_, bool sort_, bool wants_inverse_, aclTensor* values_, aclTensor* inverse_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUnique", {x_, sort_, wants_inverse_, values_, inverse_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUnique)

extern "C" aclnnStatus aclnnUnique2GetWorkspaceSize(const aclTensor* x_, bool sort_, bool wants_inverse_, bool wants_counts_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUnique2", {x_, sort_, wants_inverse_, wants_counts_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUnique2)

extern "C" aclnnStatus aclnnUniqueConsecutiveGetWorkspaceSize(const aclTensor* x_, bool wants_inverse_, bool wants_counts_, int64_t dim_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUniqueConsecutive", {x_, wants_inverse_, wants_counts_, dim_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUniqueConsecutive)

extern "C" aclnnStatus aclnnUniqueDimGetWorkspaceSize(const aclTensor* x_, bool sort_, bool wants_inverse_, int64_t dim_, aclTensor* values_, aclTensor* inverse_, aclTensor* counts_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUniqueDim", {x_, sort_, wants_inverse_, dim_, values_, inverse_, counts_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUniqueDim)

extern "C" aclnnStatus aclnnVarCorrectionGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnVarCorrection", {self_, dims_, correction_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnVarCorrection)

extern "C" aclnnStatus aclnnVarMeanGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, int64_t correction_, bool keepdim_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnVarMean", {self_, dims_, correction_, keepdim_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnVarMean)
