// Generated from torch_ascend_ops/host/kernels/pooling/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAdaptiveAvgPool2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveAvgPool2d", {x_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveAvgPool2d)

extern "C" aclnnStatus aclnnAdaptiveAvgPool2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveAvgPool2dBackward", {grad_, x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveAvgPool2dBackward)

extern "C" aclnnStatus aclnnAdaptiveAvgPool3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveAvgPool3d", {x_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveAvgPool3d)

extern "C" aclnnStatus aclnnAdaptiveAvgPool3dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveAvgPool3dBackward", {grad_, x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveAvgPool3dBackward)

extern "C" aclnnStatus aclnnAdaptiveMaxPool2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveMaxPool2d", {x_, size_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveMaxPool2d)

extern "C" aclnnStatus aclnnAdaptiveMaxPool2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* indices_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveMaxPool2dBackward", {grad_, x_, indices_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveMaxPool2dBackward)

extern "C" aclnnStatus aclnnAdaptiveMaxPool3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveMaxPool3d", {x_, size_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveMaxPool3d)

extern "C" aclnnStatus aclnnAdaptiveMaxPool3dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* indices_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAdaptiveMaxPool3dBackward", {grad_, x_, indices_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAdaptiveMaxPool3dBackward)

extern "C" aclnnStatus aclnnAvgPool2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, bool ceil_mode_, bool count_padding_, int64_t divisor_, int8_t cube_math_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAvgPool2d", {x_, size_, stride_, padding_, ceil_mode_, count_padding_, divisor_, cube_math_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAvgPool2d)

extern "C" aclnnStatus aclnnAvgPool2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, bool ceil_mode_, bool count_padding_, int64_t divisor_, int8_t cube_math_type_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAvgPool2dBackward", {grad_, x_, size_, stride_, padding_, ceil_mode_, count_padding_, divisor_, cube_math_type_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAvgPool2dBackward)

extern "C" aclnnStatus aclnnAvgPool3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, bool ceil_mode_, bool count_padding_, int64_t divisor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAvgPool3d", {x_, size_, stride_, padding_, ceil_mode_, count_padding_, divisor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAvgPool3d)

extern "C" aclnnStatus aclnnAvgPool3dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, bool ceil_mode_, bool count_padding_, int64_t divisor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAvgPool3dBackward", {grad_, x_, size_, stride_, padding_, ceil_mode_, count_padding_, divisor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAvgPool3dBackward)

extern "C" aclnnStatus aclnnMaxPool2dWithIndicesGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool2dWithIndices", {x_, size_, stride_, padding_, dilation_, ceil_mode_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool2dWithIndices)

extern "C" aclnnStatus aclnnMaxPool2dWithIndicesBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* indices_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool2dWithIndicesBackward", {grad_, x_, indices_, size_, stride_, padding_, dilation_, ceil_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool2dWithIndicesBackward)

extern "C" aclnnStatus aclnnMaxPool2dWithMaskGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out_, aclTensor* mask_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool2dWithMask", {x_, size_, stride_, padding_, dilation_, ceil_mode_, out_, mask_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool2dWithMask)

extern "C" aclnnStatus aclnnMaxPool2dWithMaskBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* indices_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool2dWithMaskBackward", {grad_, x_, indices_, size_, stride_, padding_, dilation_, ceil_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool2dWithMaskBackward)

extern "C" aclnnStatus aclnnMaxPool3dWithArgmaxGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool3dWithArgmax", {x_, size_, stride_, padding_, dilation_, ceil_mode_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool3dWithArgmax)

extern "C" aclnnStatus aclnnMaxPool3dWithArgmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* indices_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool ceil_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxPool3dWithArgmaxBackward", {grad_, x_, indices_, size_, stride_, padding_, dilation_, ceil_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxPool3dWithArgmaxBackward)

extern "C" aclnnStatus aclnnMaxUnpool2dGetWorkspaceSize(const aclTensor* self_, const aclTensor* indices_, const aclIntArray* size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxUnpool2d", {self_, indices_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxUnpool2d)

extern "C" aclnnStatus aclnnMaxUnpool3dGetWorkspaceSize(const aclTensor* self_, const aclTensor* indices_, const aclIntArray* size_, const aclIntArray* stride_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaxUnpool3d", {self_, indices_, size_, stride_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaxUnpool3d)
