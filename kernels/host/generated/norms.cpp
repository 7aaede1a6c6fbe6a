// Generated from torch_ascend_ops/host/kernels/norms/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddLayerNormGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, const aclTensor* beta_, const aclTensor* bias_, double eps_, bool wants_sum_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLayerNorm", {x1_, x2_, gamma_, beta_, bias_, eps_, wants_sum_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLayerNorm)

extern "C" aclnnStatus aclnnAddLayerNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x1_, const aclTensor* x2_, const aclTensor* rstd_, const aclTensor* mean_, const aclTensor* gamma_, const aclTensor* sum_grad_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLayerNormGrad", {grad_, x1_, x2_, rstd_, mean_, gamma_, sum_grad_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLayerNormGrad)

extern "C" aclnnStatus aclnnAddRmsNormGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, double epsilon_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNorm", {x1_, x2_, gamma_, epsilon_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNorm)

extern "C" aclnnStatus aclnnAddRmsNormCastGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* gamma_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddRmsNormCast", {x1_, x2_, gamma_, eps_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddRmsNormCast)

extern "C" aclnnStatus aclnnBatchNormGetWorkspaceSize(const aclTensor* input_, const aclTensor* weight_, const aclTensor* bias_, aclTensor* running_mean_, aclTensor* running_var_, bool training_, double momentum_, double eps_, aclTensor* out_, aclTensor* saved_mean_, aclTensor* saved_spread_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNorm", {input_, weight_, bias_, running_mean_, running_var_, training_, momentum_, eps_, out_, saved_mean_, saved_spread_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNorm)

extern "C" aclnnStatus aclnnBatchNormBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* weight_, const aclTensor* running_mean_, const aclTensor* running_var_, const aclTensor* saved_mean_, const aclTensor* saved_spread_, bool training_, double eps_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormBackward", {grad_, input_, weight_, running_mean_, running_var_, saved_mean_, saved_spread_, training_, eps_, mask_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormBackward)

extern "C" aclnnStatus aclnnBatchNormElemtGetWorkspaceSize(const aclTensor* input_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* mean_, const aclTensor* invstd_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormElemt", {input_, weight_, bias_, mean_, invstd_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormElemt)

extern "C" aclnnStatus aclnnBatchNormElemtBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* mean_, const aclTensor* invstd_, const aclTensor* weight_, const aclTensor* total_, const aclTensor* moment_, const aclTensor* counts_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormElemtBackward", {grad_, input_, mean_, invstd_, weight_, total_, moment_, counts_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormElemtBackward)

extern "C" aclnnStatus aclnnBatchNormGatherStatsWithCountsGetWorkspaceSize(const aclTensor* input_, const aclTensor* means_, const aclTensor* invstds_, aclTensor* running_mean_, aclTensor* running_var_, double momentum_, double eps_, const aclTensor* counts_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormGatherStatsWithCounts", {input_, means_, invstds_, running_mean_, running_var_, momentum_, eps_, counts_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormGatherStatsWithCounts)

extern "C" aclnnStatus aclnnBatchNormReduceGetWorkspaceSize(const aclTensor* x_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormReduce", {x_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormReduce)

extern "C" aclnnStatus aclnnBatchNormReduceBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* mean_, const aclTensor* invstd_, const aclTensor* weight_, bool for_input_, bool for_weight_, bool for_bias_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormReduceBackward", {grad_, input_, mean_, invstd_, weight_, for_input_, for_weight_, for_bias_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormReduceBackward)

extern "C" aclnnStatus aclnnBatchNormStatsGetWorkspaceSize(const aclTensor* input_, double eps_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchNormStats", {input_, eps_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchNormStats)

extern "C" aclnnStatus aclnnDeepNormGetWorkspaceSize(const aclTensor* x_, const aclTensor* gx_, const aclTensor* beta_, const aclTensor* gamma_, double alpha_, double epsilon_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeepNorm", {x_, gx_, beta_, gamma_, alpha_, epsilon_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeepNorm)

extern "C" aclnnStatus aclnnDeepNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* gx_, const aclTensor* gamma_, const aclTensor* mean_, const aclTensor* rstd_, double alpha_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeepNormGrad", {grad_, x_, gx_, gamma_, mean_, rstd_, alpha_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeepNormGrad)

extern "C" aclnnStatus aclnnFastLayerNormGetWorkspaceSize(const aclTensor* input_, const aclIntArray* shape_, const aclTensor* weight_, const aclTensor* bias_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastLayerNorm", {input_, shape_, weight_, bias_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastLayerNorm)

extern "C" aclnnStatus aclnnGemmaRmsNormGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, double eps_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGemmaRmsNorm", {x_, gamma_, eps_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGemmaRmsNorm)

extern "C" aclnnStatus aclnnGroupNormGetWorkspaceSize(const aclTensor* self_, const aclTensor* weight_, const aclTensor* bias_, int64_t batch_, int64_t channels_, int64_t area_, int64_t groups_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNorm", {self_, weight_, bias_, batch_, channels_, area_, groups_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNorm)

extern "C" aclnnStatus aclnnGroupNormBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* weight_, int64_t batch_, int64_t channels_, int64_t area_, int64_t groups_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormBackward", {grad_, input_, mean_, rstd_, weight_, batch_, channels_, area_, groups_, mask_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormBackward)

extern "C" aclnnStatus aclnnGroupNormSiluGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSilu", {x_, gamma_, beta_, groups_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSilu)

extern "C" aclnnStatus aclnnGroupNormSwishGetWorkspaceSize(const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, const char* layout_, double eps_, bool activates_, double slope_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSwish", {x_, gamma_, beta_, groups_, layout_, eps_, activates_, slope_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSwish)

extern "C" aclnnStatus aclnnGroupNormSwishGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* x_, const aclTensor* gamma_, const aclTensor* beta_, int64_t groups_, const char* layout_, double slope_, bool wants_gamma_, bool wants_beta_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupNormSwishGrad", {grad_, mean_, rstd_, x_, gamma_, beta_, groups_, layout_, slope_, wants_gamma_, wants_beta_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupNormSwishGrad)

extern "C" aclnnStatus aclnnInplaceAddRmsNormGetWorkspaceSize(aclTensor* x1_, aclTensor* x2_, const aclTensor* gamma_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddRmsNorm", {x1_, x2_, gamma_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddRmsNorm)

extern "C" aclnnStatus aclnnLayerNormGetWorkspaceSize(const aclTensor* input_, const aclIntArray* shape_, const aclTensor* weight_, const aclTensor* bias_, double eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLayerNorm", {input_, shape_, weight_, bias_, eps_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLayerNorm)

extern "C" aclnnStatus aclnnLayerNormBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclIntArray* shape_, const aclTensor* mean_, const aclTensor* rstd_, const aclTensor* weight_, const aclTensor* bias_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLayerNormBackward", {grad_, input_, shape_, mean_, rstd_, weight_, bias_, mask_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLayerNormBackward)

extern "C" aclnnStatus aclnnRmsNormGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* rstd_, const aclTensor* gamma_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRmsNormGrad", {grad_, x_, rstd_, gamma_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRmsNormGrad)

extern "C" aclnnStatus aclnnSyncBatchNormGatherStatsGetWorkspaceSize(const aclTensor* sums_, const aclTensor* squares_, const aclTensor* counts_, aclTensor* running_mean_, aclTensor* running_var_, float momentum_, float eps_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSyncBatchNormGatherStats", {sums_, squares_, counts_, running_mean_, running_var_, momentum_, eps_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSyncBatchNormGatherStats)
