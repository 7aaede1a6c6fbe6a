// Generated from torch_ascend_ops/host/kernels/batch_norm.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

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

extern "C" aclnnStatus aclnnSyncBatchNormGatherStatsGetWorkspaceSize(const aclTensor* sums_, const aclTensor* square_sums_, const aclTensor* counts_, aclTensor* running_mean_, aclTensor* running_var_, float momentum_, float eps_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSyncBatchNormGatherStats", {sums_, square_sums_, counts_, running_mean_, running_var_, momentum_, eps_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSyncBatchNormGatherStats)
