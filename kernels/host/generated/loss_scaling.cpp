// Generated from torch_ascend_ops/host/kernels/loss_scaling.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAmpUpdateScaleGetWorkspaceSize(const aclTensor* scale_, const aclTensor* growth_tracker_, const aclTensor* found_inf_, double growth_factor_, double backoff_factor_, int64_t growth_interval_, aclTensor* new_scale_, aclTensor* new_growth_tracker_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAmpUpdateScale", {scale_, growth_tracker_, found_inf_, growth_factor_, backoff_factor_, growth_interval_, new_scale_, new_growth_tracker_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAmpUpdateScale)

extern "C" aclnnStatus aclnnForeachNonFiniteCheckAndUnscaleGetWorkspaceSize(aclTensorList* grads_, aclTensor* found_inf_, const aclTensor* inverse_scale_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnForeachNonFiniteCheckAndUnscale", {grads_, found_inf_, inverse_scale_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnForeachNonFiniteCheckAndUnscale)
