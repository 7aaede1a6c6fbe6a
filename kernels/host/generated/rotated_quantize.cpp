// Generated from torch_ascend_ops/host/kernels/rotated_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFlatQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* left_, const aclTensor* right_, double clip_ratio_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlatQuant", {x_, left_, right_, clip_ratio_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlatQuant)

extern "C" aclnnStatus aclnnFlatQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* left_, const aclTensor* right_, double clip_ratio_, double limit_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlatQuantV2", {x_, left_, right_, clip_ratio_, limit_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlatQuantV2)

extern "C" aclnnStatus aclnnRotateQuantGetWorkspaceSize(const aclTensor* x_, const aclTensor* rotation_, const aclTensor* clip_ratio_, int64_t axis_, const char* round_mode_, int64_t algorithm_, double limit_, bool transposes_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRotateQuant", {x_, rotation_, clip_ratio_, axis_, round_mode_, algorithm_, limit_, transposes_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRotateQuant)
