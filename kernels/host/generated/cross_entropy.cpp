// Generated from torch_ascend_ops/host/kernels/cross_entropy.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnCrossEntropyLossGetWorkspaceSize(const aclTensor* logits_, const aclTensor* target_, const aclTensor* weight_, const char* reduction_, int64_t ignored_, double smoothing_, double z_scale_, bool wants_z_loss_, aclTensor* loss_, aclTensor* log_probs_, aclTensor* z_loss_, aclTensor* lse_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCrossEntropyLoss", {logits_, target_, weight_, reduction_, ignored_, smoothing_, z_scale_, wants_z_loss_, loss_, log_probs_, z_loss_, lse_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCrossEntropyLoss)

extern "C" aclnnStatus aclnnCrossEntropyLossGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* log_probs_, const aclTensor* target_, const aclTensor* weight_, const aclTensor* z_grad_, const aclTensor* lse_, const char* reduction_, int64_t ignored_, double smoothing_, double z_scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCrossEntropyLossGrad", {grad_, log_probs_, target_, weight_, z_grad_, lse_, reduction_, ignored_, smoothing_, z_scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCrossEntropyLossGrad)

extern "C" aclnnStatus aclnnFusedCrossEntropyLossWithMaxSumGetWorkspaceSize(const aclTensor* largest_, const aclTensor* total_, const aclTensor* predicted_, float smoothing_, const aclTensor* x_, const aclTensor* weight_, const aclTensor* logits_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedCrossEntropyLossWithMaxSum", {largest_, total_, predicted_, smoothing_, x_, weight_, logits_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedCrossEntropyLossWithMaxSum)

extern "C" aclnnStatus aclnnFusedLinearCrossEntropyLossGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclTensor* mask_, const aclTensor* labels_, float smoothing_, const aclTensor* largest_, const aclTensor* total_, const aclTensor* softmax_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedLinearCrossEntropyLossGrad", {grad_, x_, weight_, mask_, labels_, smoothing_, largest_, total_, softmax_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedLinearCrossEntropyLossGrad)

extern "C" aclnnStatus aclnnFusedLinearOnlineMaxSumGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* target_, int64_t start_, int64_t stop_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, aclTensor* out4_, aclTensor* out5_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedLinearOnlineMaxSum", {x_, weight_, target_, start_, stop_, out0_, out1_, out2_, out3_, out4_, out5_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedLinearOnlineMaxSum)
