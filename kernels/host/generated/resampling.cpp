// Generated from torch_ascend_ops/host/kernels/resampling/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAffineGridGetWorkspaceSize(const aclTensor* theta_, const aclIntArray* size_, bool align_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAffineGrid", {theta_, size_, align_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAffineGrid)

extern "C" aclnnStatus aclnnGridSampler2DGetWorkspaceSize(const aclTensor* input_, const aclTensor* grid_, int64_t mode_, int64_t padding_, bool align_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGridSampler2D", {input_, grid_, mode_, padding_, align_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGridSampler2D)

extern "C" aclnnStatus aclnnGridSampler2DBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* grid_, int64_t mode_, int64_t padding_, bool align_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGridSampler2DBackward", {grad_, x_, grid_, mode_, padding_, align_, mask_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGridSampler2DBackward)

extern "C" aclnnStatus aclnnGridSampler3DGetWorkspaceSize(const aclTensor* input_, const aclTensor* grid_, int64_t mode_, int64_t padding_, bool align_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGridSampler3D", {input_, grid_, mode_, padding_, align_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGridSampler3D)

extern "C" aclnnStatus aclnnGridSampler3DBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* x_, const aclTensor* grid_, int64_t mode_, int64_t padding_, bool align_, const aclBoolArray* mask_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGridSampler3DBackward", {grad_, x_, grid_, mode_, padding_, align_, mask_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGridSampler3DBackward)

extern "C" aclnnStatus aclnnUpsampleBicubic2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBicubic2d", {x_, size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBicubic2d)

extern "C" aclnnStatus aclnnUpsampleBicubic2dAAGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBicubic2dAA", {x_, size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBicubic2dAA)

extern "C" aclnnStatus aclnnUpsampleBicubic2dAAGradGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBicubic2dAAGrad", {x_, size_, input_size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBicubic2dAAGrad)

extern "C" aclnnStatus aclnnUpsampleBicubic2dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBicubic2dBackward", {x_, size_, input_size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBicubic2dBackward)

extern "C" aclnnStatus aclnnUpsampleBilinear2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBilinear2d", {x_, size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBilinear2d)

extern "C" aclnnStatus aclnnUpsampleBilinear2dAAGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBilinear2dAA", {x_, size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBilinear2dAA)

extern "C" aclnnStatus aclnnUpsampleBilinear2dAABackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBilinear2dAABackward", {x_, size_, input_size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBilinear2dAABackward)

extern "C" aclnnStatus aclnnUpsampleBilinear2dBackwardV2GetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleBilinear2dBackwardV2", {x_, size_, input_size_, align_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleBilinear2dBackwardV2)

extern "C" aclnnStatus aclnnUpsampleLinear1dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleLinear1d", {x_, size_, align_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleLinear1d)

extern "C" aclnnStatus aclnnUpsampleLinear1dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleLinear1dBackward", {x_, size_, input_size_, align_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleLinear1dBackward)

extern "C" aclnnStatus aclnnUpsampleNearest1dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest1dBackward", {x_, size_, input_size_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest1dBackward)

extern "C" aclnnStatus aclnnUpsampleNearest1dV2GetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, float w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest1dV2", {x_, size_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest1dV2)

extern "C" aclnnStatus aclnnUpsampleNearest2dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest2dBackward", {x_, size_, input_size_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest2dBackward)

extern "C" aclnnStatus aclnnUpsampleNearest2dV2GetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, float h_, float w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest2dV2", {x_, size_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest2dV2)

extern "C" aclnnStatus aclnnUpsampleNearest3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest3d", {x_, size_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest3d)

extern "C" aclnnStatus aclnnUpsampleNearest3dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearest3dBackward", {x_, size_, input_size_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearest3dBackward)

extern "C" aclnnStatus aclnnUpsampleNearestExact1dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact1d", {x_, size_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact1d)

extern "C" aclnnStatus aclnnUpsampleNearestExact1dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact1dBackward", {x_, size_, input_size_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact1dBackward)

extern "C" aclnnStatus aclnnUpsampleNearestExact2dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact2d", {x_, size_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact2d)

extern "C" aclnnStatus aclnnUpsampleNearestExact2dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact2dBackward", {x_, size_, input_size_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact2dBackward)

extern "C" aclnnStatus aclnnUpsampleNearestExact3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact3d", {x_, size_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact3d)

extern "C" aclnnStatus aclnnUpsampleNearestExact3dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleNearestExact3dBackward", {x_, size_, input_size_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleNearestExact3dBackward)

extern "C" aclnnStatus aclnnUpsampleTrilinear3dGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, bool align_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleTrilinear3d", {x_, size_, align_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleTrilinear3d)

extern "C" aclnnStatus aclnnUpsampleTrilinear3dBackwardGetWorkspaceSize(const aclTensor* x_, const aclIntArray* size_, const aclIntArray* input_size_, bool align_, double d_, double h_, double w_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUpsampleTrilinear3dBackward", {x_, size_, input_size_, align_, d_, h_, w_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUpsampleTrilinear3dBackward)
