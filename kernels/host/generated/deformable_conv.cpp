// Generated from torch_ascend_ops/host/kernels/deformable_conv.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnDeformableConv2dGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* offset_, const aclTensor* bias_, const aclIntArray* taps_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, int64_t groups_, int64_t offset_groups_, bool modulated_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeformableConv2d", {x_, weight_, offset_, bias_, taps_, stride_, padding_, dilation_, groups_, offset_groups_, modulated_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeformableConv2d)

extern "C" aclnnStatus aclnnDeformableConv2dBackwardGetWorkspaceSize(const aclTensor* x_, const aclTensor* grad_, const aclTensor* samples_, const aclTensor* weight_, const aclTensor* offset_, const aclIntArray* taps_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, int64_t groups_, int64_t offset_groups_, bool modulated_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeformableConv2dBackward", {x_, grad_, samples_, weight_, offset_, taps_, stride_, padding_, dilation_, groups_, offset_groups_, modulated_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeformableConv2dBackward)
