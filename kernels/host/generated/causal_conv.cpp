// Generated from torch_ascend_ops/host/kernels/causal_conv.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFusedCausalConv1dGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, aclTensor* states_, const aclTensor* starts_, const aclTensor* lines_, const aclTensor* initial_state_mode_, const aclTensor* bias_, const aclTensor* accepted_, const aclTensor* computed_, const aclTensor* first_block_, const aclTensor* last_block_, const aclTensor* initial_block_, int64_t activation_, int64_t pad_line_, int64_t run_mode_, int64_t longest_, int64_t residual_, int64_t block_size_, int64_t mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedCausalConv1d", {x_, weight_, states_, starts_, lines_, initial_state_mode_, bias_, accepted_, computed_, first_block_, last_block_, initial_block_, activation_, pad_line_, run_mode_, longest_, residual_, block_size_, mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedCausalConv1d)

extern "C" aclnnStatus aclnnInplaceFusedCausalConv1dGetWorkspaceSize(aclTensor* x_, const aclTensor* weight_, aclTensor* states_, const aclTensor* starts_, const aclTensor* lines_, const aclTensor* initial_state_mode_, const aclTensor* bias_, const aclTensor* accepted_, const aclTensor* computed_, const aclTensor* first_block_, const aclTensor* last_block_, const aclTensor* initial_block_, int64_t activation_, int64_t pad_line_, int64_t run_mode_, int64_t longest_, int64_t residual_, int64_t block_size_, int64_t mode_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFusedCausalConv1d", {x_, weight_, states_, starts_, lines_, initial_state_mode_, bias_, accepted_, computed_, first_block_, last_block_, initial_block_, activation_, pad_line_, run_mode_, longest_, residual_, block_size_, mode_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFusedCausalConv1d)

extern "C" aclnnStatus aclnnMaskedCausalConv1dGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedCausalConv1d", {x_, weight_, mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedCausalConv1d)

extern "C" aclnnStatus aclnnMaskedCausalConv1dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclTensor* mask_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedCausalConv1dBackward", {grad_, x_, weight_, mask_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedCausalConv1dBackward)
