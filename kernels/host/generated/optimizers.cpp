// Generated from torch_ascend_ops/host/kernels/optimizers/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAmpUpdateScaleGetWorkspaceSize(const aclTensor* scale_, const aclTensor* growth_tracker_, const aclTensor* found_inf_, double growth_factor_, double backoff_factor_, int64_t growth_interval_, aclTensor* new_scale_, aclTensor* new_growth_tracker_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAmpUpdateScale", {scale_, growth_tracker_, found_inf_, growth_factor_, backoff_factor_, growth_interval_, new_scale_, new_growth_tracker_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAmpUpdateScale)

extern "C" aclnnStatus aclnnApplyAdamGetWorkspaceSize(aclTensor* weights_, aclTensor* m_, aclTensor* v_, const aclTensor* beta1_power_, const aclTensor* beta2_power_, const aclTensor* lr_, const aclTensor* beta1_, const aclTensor* beta2_, const aclTensor* eps_, const aclTensor* grad_, bool use_locking_, bool use_nesterov_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyAdam", {weights_, m_, v_, beta1_power_, beta2_power_, lr_, beta1_, beta2_, eps_, grad_, use_locking_, use_nesterov_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyAdam)

extern "C" aclnnStatus aclnnApplyAdamWGetWorkspaceSize(aclTensor* weights_, aclTensor* m_, aclTensor* v_, const aclTensor* beta1_power_, const aclTensor* beta2_power_, const aclTensor* lr_, const aclTensor* weight_decay_, const aclTensor* beta1_, const aclTensor* beta2_, const aclTensor* eps_, const aclTensor* grad_, aclTensor* max_v_, bool amsgrad_, bool maximize_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyAdamW", {weights_, m_, v_, beta1_power_, beta2_power_, lr_, weight_decay_, beta1_, beta2_, eps_, grad_, max_v_, amsgrad_, maximize_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyAdamW)

extern "C" aclnnStatus aclnnApplyAdamWV2GetWorkspaceSize(aclTensor* weights_, aclTensor* m_, aclTensor* v_, aclTensor* max_v_, const aclTensor* grad_, const aclTensor* step_, float lr_, float beta1_, float beta2_, float weight_decay_, float eps_, bool amsgrad_, bool maximize_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnApplyAdamWV2", {weights_, m_, v_, max_v_, grad_, step_, lr_, beta1_, beta2_, weight_decay_, eps_, amsgrad_, maximize_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnApplyAdamWV2)

extern "C" aclnnStatus aclnnForeachNonFiniteCheckAndUnscaleGetWorkspaceSize(aclTensorList* grads_, aclTensor* found_inf_, const aclTensor* inverse_scale_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachNonFiniteCheckAndUnscale", {grads_, found_inf_, inverse_scale_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachNonFiniteCheckAndUnscale)

extern "C" aclnnStatus aclnnFusedAdamGetWorkspaceSize(aclTensorList* weights_, aclTensorList* grads_, aclTensorList* ms_, aclTensorList* vs_, aclTensorList* max_vs_, const aclTensorList* steps_, const aclTensor* grad_scale_, const aclTensor* found_inf_, double lr_, double beta1_, double beta2_, double weight_decay_, double eps_, bool amsgrad_, bool maximize_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedAdam", {weights_, grads_, ms_, vs_, max_vs_, steps_, grad_scale_, found_inf_, lr_, beta1_, beta2_, weight_decay_, eps_, amsgrad_, maximize_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedAdam)

extern "C" aclnnStatus aclnnFusedSgdGetWorkspaceSize(aclTensorList* weights_, aclTensorList* grads_, aclTensorList* velocities_, const aclTensor* grad_scale_, float weight_decay_, float momentum_, float lr_, float dampening_, bool nesterov_, bool maximize_, bool is_first_step_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedSgd", {weights_, grads_, velocities_, grad_scale_, weight_decay_, momentum_, lr_, dampening_, nesterov_, maximize_, is_first_step_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedSgd)
