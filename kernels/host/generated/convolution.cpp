// Generated from torch_ascend_ops/host/kernels/convolution.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnConvDepthwise2dGetWorkspaceSize(const aclTensor* self_, const aclTensor* weight_, const aclIntArray* kernel_size_, const aclTensor* bias_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, aclTensor* out_, int8_t cube_math_type_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvDepthwise2d", {self_, weight_, kernel_size_, bias_, stride_, padding_, dilation_, out_, cube_math_type_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvDepthwise2d)

extern "C" aclnnStatus aclnnConvTbcGetWorkspaceSize(const aclTensor* self_, const aclTensor* weight_, const aclTensor* bias_, int64_t pad_, aclTensor* out_, int8_t cube_math_type_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvTbc", {self_, weight_, bias_, pad_, out_, cube_math_type_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvTbc)

extern "C" aclnnStatus aclnnConvTbcBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* weight_, const aclTensor* bias_, int64_t pad_, int8_t cube_math_type_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvTbcBackward", {grad_, input_, weight_, bias_, pad_, cube_math_type_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvTbcBackward)

extern "C" aclnnStatus aclnnConvolutionGetWorkspaceSize(const aclTensor* input_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int64_t groups_, aclTensor* out_, int8_t cube_math_type_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvolution", {input_, weight_, bias_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, out_, cube_math_type_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvolution)

extern "C" aclnnStatus aclnnConvolutionBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* input_, const aclTensor* weight_, const aclIntArray* bias_sizes_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int32_t groups_, const aclBoolArray* mask_, int8_t cube_math_type_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvolutionBackward", {grad_, input_, weight_, bias_sizes_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, mask_, cube_math_type_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvolutionBackward)
