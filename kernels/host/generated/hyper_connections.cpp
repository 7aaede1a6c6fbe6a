// Generated from torch_ascend_ops/host/kernels/hyper_connections/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnMhcPostGetWorkspaceSize(const aclTensor* x_, const aclTensor* res_, const aclTensor* output_, const aclTensor* post_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcPost", {x_, res_, output_, post_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcPost)

extern "C" aclnnStatus aclnnMhcPostBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* res_, const aclTensor* output_, const aclTensor* post_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcPostBackward", {grad_, x_, res_, output_, post_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcPostBackward)

extern "C" aclnnStatus aclnnMhcPreBackwardGetWorkspaceSize(const aclTensor* x_, const aclTensor* phi_, const aclTensor* alpha_, const aclTensor* input_grad_, const aclTensor* post_grad_, const aclTensor* res_grad_, const aclTensor* rstd_, const aclTensor* mix_, const aclTensor* pre_, const aclTensor* post_, const aclTensor* gamma_, const aclTensor* later_grad_, float pre_eps_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, aclTensor* out4_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcPreBackward", {x_, phi_, alpha_, input_grad_, post_grad_, res_grad_, rstd_, mix_, pre_, post_, gamma_, later_grad_, pre_eps_, out0_, out1_, out2_, out3_, out4_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcPreBackward)

extern "C" aclnnStatus aclnnMhcPreBackwardV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* phi_, const aclTensor* alpha_, const aclTensor* input_grad_, const aclTensor* post_grad_, const aclTensor* res_grad_, const aclTensor* rstd_, const aclTensor* mix_, const aclTensor* pre_, const aclTensor* post_, const aclTensor* gamma_, const aclTensor* later_grad_, float pre_eps_, int64_t cube_math_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, aclTensor* out4_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcPreBackwardV2", {x_, phi_, alpha_, input_grad_, post_grad_, res_grad_, rstd_, mix_, pre_, post_, gamma_, later_grad_, pre_eps_, cube_math_, out0_, out1_, out2_, out3_, out4_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcPreBackwardV2)

extern "C" aclnnStatus aclnnMhcPreV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* phi_, const aclTensor* alpha_, const aclTensor* bias_, const aclTensor* gamma_, double norm_eps_, double pre_eps_, int64_t cube_math_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, aclTensor* out4_, aclTensor* out5_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcPreV2", {x_, phi_, alpha_, bias_, gamma_, norm_eps_, pre_eps_, cube_math_, out0_, out1_, out2_, out3_, out4_, out5_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcPreV2)

extern "C" aclnnStatus aclnnMhcSinkhornGetWorkspaceSize(const aclTensor* x_, float eps_, int64_t iterations_, aclTensor* out_, aclTensor* saved_, aclTensor* saved_sums_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcSinkhorn", {x_, eps_, iterations_, out_, saved_, saved_sums_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcSinkhorn)

extern "C" aclnnStatus aclnnMhcSinkhornBackwardGetWorkspaceSize(const aclTensor* x_, const aclTensor* saved_, const aclTensor* saved_sums_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMhcSinkhornBackward", {x_, saved_, saved_sums_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMhcSinkhornBackward)
