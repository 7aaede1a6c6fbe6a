// Generated from torch_ascend_ops/host/kernels/activations/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnCeluGetWorkspaceSize(const aclTensor* self_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCelu", {self_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCelu)

extern "C" aclnnStatus aclnnClippedSwigluGetWorkspaceSize(const aclTensor* x_, const aclTensor* group_sizes_, int64_t dim_, double alpha_, double bound_, double bias_, bool interleaved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnClippedSwiglu", {x_, group_sizes_, dim_, alpha_, bound_, bias_, interleaved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnClippedSwiglu)

extern "C" aclnnStatus aclnnEluGetWorkspaceSize(const aclTensor* self_, const aclScalar* alpha_, const aclScalar* scale_, const aclScalar* input_scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnElu", {self_, alpha_, scale_, input_scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnElu)

extern "C" aclnnStatus aclnnEluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclScalar* alpha_, const aclScalar* scale_, const aclScalar* input_scale_, bool is_result_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEluBackward", {grad_, alpha_, scale_, input_scale_, is_result_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEluBackward)

extern "C" aclnnStatus aclnnFastGeluGetWorkspaceSize(const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastGelu", {x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastGelu)

extern "C" aclnnStatus aclnnFastGeluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFastGeluBackward", {grad_, x_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFastGeluBackward)

extern "C" aclnnStatus aclnnGeGluV3GetWorkspaceSize(const aclTensor* x_, int64_t dim_, int64_t uses_tanh_, bool gate_first_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeGluV3", {x_, dim_, uses_tanh_, gate_first_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeGluV3)

extern "C" aclnnStatus aclnnGeGluV3BackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* activated_, int64_t dim_, int64_t uses_tanh_, bool gate_first_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeGluV3Backward", {grad_, x_, activated_, dim_, uses_tanh_, gate_first_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeGluV3Backward)

extern "C" aclnnStatus aclnnGeluGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGelu", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGelu)

extern "C" aclnnStatus aclnnGeluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluBackward", {grad_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluBackward)

extern "C" aclnnStatus aclnnGeluBackwardV2GetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const char* approximate_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluBackwardV2", {grad_, self_, approximate_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluBackwardV2)

extern "C" aclnnStatus aclnnGeluMulGetWorkspaceSize(const aclTensor* x_, const char* approximate_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluMul", {x_, approximate_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluMul)

extern "C" aclnnStatus aclnnGeluV2GetWorkspaceSize(const aclTensor* self_, int64_t approximate_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGeluV2", {self_, approximate_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGeluV2)

extern "C" aclnnStatus aclnnGluGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGlu", {self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGlu)

extern "C" aclnnStatus aclnnGluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGluBackward", {grad_, self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGluBackward)

extern "C" aclnnStatus aclnnHardshrinkGetWorkspaceSize(const aclTensor* self_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardshrink", {self_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardshrink)

extern "C" aclnnStatus aclnnHardshrinkBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardshrinkBackward", {grad_, saved_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardshrinkBackward)

extern "C" aclnnStatus aclnnHardsigmoidGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardsigmoid", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardsigmoid)

extern "C" aclnnStatus aclnnHardsigmoidBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardsigmoidBackward", {grad_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardsigmoidBackward)

extern "C" aclnnStatus aclnnHardswishGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardswish", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardswish)

extern "C" aclnnStatus aclnnHardswishBackwardV2GetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardswishBackwardV2", {grad_, self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardswishBackwardV2)

extern "C" aclnnStatus aclnnHardtanhGetWorkspaceSize(const aclTensor* self_, const aclScalar* low_, const aclScalar* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardtanh", {self_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardtanh)

extern "C" aclnnStatus aclnnHardtanhBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, const aclScalar* low_, const aclScalar* high_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnHardtanhBackward", {grad_, saved_, low_, high_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnHardtanhBackward)

extern "C" aclnnStatus aclnnInplaceCeluGetWorkspaceSize(aclTensor* self_, const aclScalar* alpha_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceCelu", {self_, alpha_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceCelu)

extern "C" aclnnStatus aclnnInplaceEluGetWorkspaceSize(aclTensor* self_, const aclScalar* alpha_, const aclScalar* scale_, const aclScalar* input_scale_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceElu", {self_, alpha_, scale_, input_scale_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceElu)

extern "C" aclnnStatus aclnnInplaceHardsigmoidGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceHardsigmoid", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceHardsigmoid)

extern "C" aclnnStatus aclnnInplaceHardswishGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceHardswish", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceHardswish)

extern "C" aclnnStatus aclnnInplaceHardtanhGetWorkspaceSize(aclTensor* self_, const aclScalar* low_, const aclScalar* high_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceHardtanh", {self_, low_, high_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceHardtanh)

extern "C" aclnnStatus aclnnInplaceLeakyReluGetWorkspaceSize(aclTensor* self_, const aclScalar* slope_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceLeakyRelu", {self_, slope_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceLeakyRelu)

extern "C" aclnnStatus aclnnInplaceMishGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceMish", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceMish)

extern "C" aclnnStatus aclnnInplaceRReluWithNoiseGetWorkspaceSize(aclTensor* self_, aclTensor* noise_, const aclScalar* lower_, const aclScalar* upper_, bool training_, int64_t seed_, int64_t offset_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRReluWithNoise", {self_, noise_, lower_, upper_, training_, seed_, offset_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRReluWithNoise)

extern "C" aclnnStatus aclnnInplaceReluGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceRelu", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceRelu)

extern "C" aclnnStatus aclnnInplaceThresholdGetWorkspaceSize(aclTensor* self_, const aclScalar* threshold_, const aclScalar* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceThreshold", {self_, threshold_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceThreshold)

extern "C" aclnnStatus aclnnLeakyReluGetWorkspaceSize(const aclTensor* self_, const aclScalar* slope_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeakyRelu", {self_, slope_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeakyRelu)

extern "C" aclnnStatus aclnnLeakyReluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclScalar* slope_, bool is_result_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLeakyReluBackward", {grad_, self_, slope_, is_result_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLeakyReluBackward)

extern "C" aclnnStatus aclnnLogSigmoidBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* buffer_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSigmoidBackward", {grad_, self_, buffer_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSigmoidBackward)

extern "C" aclnnStatus aclnnLogSigmoidForwardGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, aclTensor* buffer_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSigmoidForward", {self_, out_, buffer_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSigmoidForward)

extern "C" aclnnStatus aclnnLogSoftmaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSoftmax", {self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSoftmax)

extern "C" aclnnStatus aclnnLogSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* output_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSoftmaxBackward", {grad_, output_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSoftmaxBackward)

extern "C" aclnnStatus aclnnLogitGradGetWorkspaceSize(const aclTensor* self_, const aclTensor* grad_, double eps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogitGrad", {self_, grad_, eps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogitGrad)

extern "C" aclnnStatus aclnnMaskedSoftmaxWithRelPosBiasGetWorkspaceSize(const aclTensor* x_, const aclTensor* mask_, const aclTensor* bias_, double scale_, int64_t precision_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMaskedSoftmaxWithRelPosBias", {x_, mask_, bias_, scale_, precision_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMaskedSoftmaxWithRelPosBias)

extern "C" aclnnStatus aclnnMishGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMish", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMish)

extern "C" aclnnStatus aclnnMishBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMishBackward", {grad_, self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMishBackward)

extern "C" aclnnStatus aclnnPreluGetWorkspaceSize(const aclTensor* self_, const aclTensor* weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPrelu", {self_, weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPrelu)

extern "C" aclnnStatus aclnnPreluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclTensor* weight_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnPreluBackward", {grad_, self_, weight_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnPreluBackward)

extern "C" aclnnStatus aclnnRReluWithNoiseGetWorkspaceSize(const aclTensor* self_, aclTensor* noise_, const aclScalar* lower_, const aclScalar* upper_, bool training_, int64_t seed_, int64_t offset_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRReluWithNoise", {self_, noise_, lower_, upper_, training_, seed_, offset_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRReluWithNoise)

extern "C" aclnnStatus aclnnReluGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRelu", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRelu)

extern "C" aclnnStatus aclnnScaledMaskedSoftmaxGetWorkspaceSize(const aclTensor* x_, const aclTensor* mask_, double scale_, bool fixed_triu_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScaledMaskedSoftmax", {x_, mask_, scale_, fixed_triu_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScaledMaskedSoftmax)

extern "C" aclnnStatus aclnnScaledMaskedSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* y_, const aclTensor* mask_, double scale_, bool fixed_triu_mask_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnScaledMaskedSoftmaxBackward", {grad_, y_, mask_, scale_, fixed_triu_mask_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnScaledMaskedSoftmaxBackward)

extern "C" aclnnStatus aclnnSigmoidBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSigmoidBackward", {grad_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSigmoidBackward)

extern "C" aclnnStatus aclnnSiluGetWorkspaceSize(const aclTensor* self_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSilu", {self_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSilu)

extern "C" aclnnStatus aclnnSiluBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSiluBackward", {grad_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSiluBackward)

extern "C" aclnnStatus aclnnSoftmaxGetWorkspaceSize(const aclTensor* self_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftmax", {self_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftmax)

extern "C" aclnnStatus aclnnSoftmaxBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* output_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftmaxBackward", {grad_, output_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftmaxBackward)

extern "C" aclnnStatus aclnnSoftplusGetWorkspaceSize(const aclTensor* self_, const aclScalar* beta_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftplus", {self_, beta_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftplus)

extern "C" aclnnStatus aclnnSoftplusBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, const aclScalar* beta_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftplusBackward", {grad_, saved_, beta_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftplusBackward)

extern "C" aclnnStatus aclnnSoftshrinkGetWorkspaceSize(const aclTensor* self_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftshrink", {self_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftshrink)

extern "C" aclnnStatus aclnnSoftshrinkBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSoftshrinkBackward", {grad_, saved_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSoftshrinkBackward)

extern "C" aclnnStatus aclnnSwiGluGetWorkspaceSize(const aclTensor* x_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGlu", {x_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGlu)

extern "C" aclnnStatus aclnnSwiGluGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSwiGluGrad", {grad_, x_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSwiGluGrad)

extern "C" aclnnStatus aclnnTanhBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTanhBackward", {grad_, saved_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTanhBackward)

extern "C" aclnnStatus aclnnThresholdGetWorkspaceSize(const aclTensor* self_, const aclScalar* threshold_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnThreshold", {self_, threshold_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnThreshold)

extern "C" aclnnStatus aclnnThresholdBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* saved_, const aclScalar* threshold_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnThresholdBackward", {grad_, saved_, threshold_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnThresholdBackward)
