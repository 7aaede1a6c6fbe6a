// Generated from torch_ascend_ops/host/kernels/losses/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnBinaryCrossEntropyGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBinaryCrossEntropy", {self_, target_, weight_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBinaryCrossEntropy)

extern "C" aclnnStatus aclnnBinaryCrossEntropyBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBinaryCrossEntropyBackward", {grad_, self_, target_, weight_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBinaryCrossEntropyBackward)

extern "C" aclnnStatus aclnnBinaryCrossEntropyWithLogitsGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, const aclTensor* weight_, const aclTensor* pos_weight_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBinaryCrossEntropyWithLogits", {self_, target_, weight_, pos_weight_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBinaryCrossEntropyWithLogits)

extern "C" aclnnStatus aclnnBinaryCrossEntropyWithLogitsBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, const aclTensor* weight_, const aclTensor* pos_weight_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBinaryCrossEntropyWithLogitsBackward", {grad_, self_, target_, weight_, pos_weight_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBinaryCrossEntropyWithLogitsBackward)

extern "C" aclnnStatus aclnnCrossEntropyLossGetWorkspaceSize(const aclTensor* logits_, const aclTensor* target_, const aclTensor* weight_, const char* reduction_, int64_t ignored_, double smoothing_, double z_scale_, bool wants_z_loss_, aclTensor* loss_, aclTensor* log_probs_, aclTensor* z_loss_, aclTensor* lse_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCrossEntropyLoss", {logits_, target_, weight_, reduction_, ignored_, smoothing_, z_scale_, wants_z_loss_, loss_, log_probs_, z_loss_, lse_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCrossEntropyLoss)

extern "C" aclnnStatus aclnnCrossEntropyLossGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* log_probs_, const aclTensor* target_, const aclTensor* weight_, const aclTensor* z_grad_, const aclTensor* lse_, const char* reduction_, int64_t ignored_, double smoothing_, double z_scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCrossEntropyLossGrad", {grad_, log_probs_, target_, weight_, z_grad_, lse_, reduction_, ignored_, smoothing_, z_scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCrossEntropyLossGrad)

extern "C" aclnnStatus aclnnCtcLossGetWorkspaceSize(const aclTensor* log_probs_, const aclTensor* targets_, const aclIntArray* input_lengths_, const aclIntArray* target_lengths_, int64_t blank_, bool zero_infinity_, aclTensor* losses_, aclTensor* log_alpha_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCtcLoss", {log_probs_, targets_, input_lengths_, target_lengths_, blank_, zero_infinity_, losses_, log_alpha_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCtcLoss)

extern "C" aclnnStatus aclnnCtcLossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* log_probs_, const aclTensor* targets_, const aclIntArray* input_lengths_, const aclIntArray* target_lengths_, const aclTensor* losses_, const aclTensor* log_alpha_, int64_t blank_, bool zero_infinity_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCtcLossBackward", {grad_, log_probs_, targets_, input_lengths_, target_lengths_, losses_, log_alpha_, blank_, zero_infinity_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCtcLossBackward)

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

extern "C" aclnnStatus aclnnKlDivGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, bool log_target_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKlDiv", {self_, target_, reduction_, log_target_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKlDiv)

extern "C" aclnnStatus aclnnKlDivBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, bool log_target_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKlDivBackward", {grad_, self_, target_, reduction_, log_target_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKlDivBackward)

extern "C" aclnnStatus aclnnKlDivTargetBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, bool log_target_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnKlDivTargetBackward", {grad_, self_, target_, reduction_, log_target_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnKlDivTargetBackward)

extern "C" aclnnStatus aclnnL1LossGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnL1Loss", {self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnL1Loss)

extern "C" aclnnStatus aclnnL1LossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnL1LossBackward", {grad_, self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnL1LossBackward)

extern "C" aclnnStatus aclnnMseLossGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMseLoss", {self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMseLoss)

extern "C" aclnnStatus aclnnMseLossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMseLossBackward", {grad_, self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMseLossBackward)

extern "C" aclnnStatus aclnnMultilabelMarginLossGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMultilabelMarginLoss", {self_, target_, reduction_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMultilabelMarginLoss)

extern "C" aclnnStatus aclnnNLLLossGetWorkspaceSize(const aclTensor* x_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, int64_t ignore_index_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNLLLoss", {x_, target_, weight_, reduction_, ignore_index_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNLLLoss)

extern "C" aclnnStatus aclnnNLLLoss2dGetWorkspaceSize(const aclTensor* x_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, int64_t ignore_index_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNLLLoss2d", {x_, target_, weight_, reduction_, ignore_index_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNLLLoss2d)

extern "C" aclnnStatus aclnnNLLLoss2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, int64_t ignore_index_, const aclTensor* total_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNLLLoss2dBackward", {grad_, x_, target_, weight_, reduction_, ignore_index_, total_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNLLLoss2dBackward)

extern "C" aclnnStatus aclnnNLLLossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* target_, const aclTensor* weight_, int64_t reduction_, int64_t ignore_index_, const aclTensor* total_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnNLLLossBackward", {grad_, x_, target_, weight_, reduction_, ignore_index_, total_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnNLLLossBackward)

extern "C" aclnnStatus aclnnSmoothL1LossGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, float beta_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSmoothL1Loss", {self_, target_, reduction_, beta_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSmoothL1Loss)

extern "C" aclnnStatus aclnnSmoothL1LossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, float beta_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSmoothL1LossBackward", {grad_, self_, target_, reduction_, beta_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSmoothL1LossBackward)

extern "C" aclnnStatus aclnnSoftMarginLossGetWorkspaceSize(const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftMarginLoss", {self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftMarginLoss)

extern "C" aclnnStatus aclnnSoftMarginLossBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* target_, int64_t reduction_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftMarginLossBackward", {grad_, self_, target_, reduction_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftMarginLossBackward)
