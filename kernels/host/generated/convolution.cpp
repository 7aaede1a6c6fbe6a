// Generated from torch_ascend_ops/host/kernels/convolution/ by `make generate`. Do not edit.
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

extern "C" aclnnStatus aclnnConvolutionGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int64_t groups_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvolution", {x_, weight_, bias_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvolution)

extern "C" aclnnStatus aclnnConvolutionBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* weight_, const aclIntArray* bias_sizes_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int32_t groups_, const aclBoolArray* mask_, int8_t cube_math_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConvolutionBackward", {grad_, x_, weight_, bias_sizes_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, mask_, cube_math_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConvolutionBackward)

extern "C" aclnnStatus aclnnDeformableConv2dGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* offset_, const aclTensor* bias_, const aclIntArray* taps_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, int64_t groups_, int64_t offset_groups_, bool modulated_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeformableConv2d", {x_, weight_, offset_, bias_, taps_, stride_, padding_, dilation_, groups_, offset_groups_, modulated_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeformableConv2d)

extern "C" aclnnStatus aclnnDeformableConv2dBackwardGetWorkspaceSize(const aclTensor* x_, const aclTensor* grad_, const aclTensor* samples_, const aclTensor* weight_, const aclTensor* offset_, const aclIntArray* taps_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, int64_t groups_, int64_t offset_groups_, bool modulated_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, aclTensor* out3_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDeformableConv2dBackward", {x_, grad_, samples_, weight_, offset_, taps_, stride_, padding_, dilation_, groups_, offset_groups_, modulated_, out0_, out1_, out2_, out3_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDeformableConv2dBackward)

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

extern "C" aclnnStatus aclnnQuantConvolutionGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* scale_, const aclTensor* offset_, const aclIntArray* stride_, const aclIntArray* padding_, const aclIntArray* dilation_, bool transposed_, const aclIntArray* output_padding_, int64_t groups_, int32_t padding_value_, const char* round_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantConvolution", {x_, weight_, bias_, scale_, offset_, stride_, padding_, dilation_, transposed_, output_padding_, groups_, padding_value_, round_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantConvolution)
