// Generated from torch_ascend_ops/host/kernels/layout/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start_, const aclScalar* end_, const aclScalar* step_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnArange", {start_, end_, step_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnArange)

extern "C" aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList* tensors_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnCat", {tensors_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnCat)

extern "C" aclnnStatus aclnnChannelShuffleGetWorkspaceSize(const aclTensor* self_, int64_t groups_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnChannelShuffle", {self_, groups_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnChannelShuffle)

extern "C" aclnnStatus aclnnChunkCatGetWorkspaceSize(const aclTensorList* tensors_, int64_t dim_, int64_t chunks_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnChunkCat", {tensors_, dim_, chunks_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnChunkCat)

extern "C" aclnnStatus aclnnConfusionTransposeGetWorkspaceSize(const aclTensor* x_, const aclIntArray* order_, const aclIntArray* shape_, bool permutes_first_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConfusionTranspose", {x_, order_, shape_, permutes_first_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConfusionTranspose)

extern "C" aclnnStatus aclnnConstantPadNdGetWorkspaceSize(const aclTensor* self_, const aclIntArray* pad_, const aclScalar* value_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnConstantPadNd", {self_, pad_, value_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnConstantPadNd)

extern "C" aclnnStatus aclnnEyeGetWorkspaceSize(int64_t rows_, int64_t columns_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEye", {rows_, columns_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEye)

extern "C" aclnnStatus aclnnFlipGetWorkspaceSize(const aclTensor* self_, const aclIntArray* dims_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFlip", {self_, dims_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFlip)

extern "C" aclnnStatus aclnnIm2colGetWorkspaceSize(const aclTensor* self_, const aclIntArray* window_, const aclIntArray* dilation_, const aclIntArray* padding_, const aclIntArray* stride_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIm2col", {self_, window_, dilation_, padding_, stride_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIm2col)

extern "C" aclnnStatus aclnnIm2colBackwardGetWorkspaceSize(const aclTensor* grad_, const aclIntArray* size_, const aclIntArray* window_, const aclIntArray* dilation_, const aclIntArray* padding_, const aclIntArray* stride_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnIm2colBackward", {grad_, size_, window_, dilation_, padding_, stride_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnIm2colBackward)

extern "C" aclnnStatus aclnnInplaceFillDiagonalGetWorkspaceSize(aclTensor* self_, const aclScalar* value_, bool wrap_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFillDiagonal", {self_, value_, wrap_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFillDiagonal)

extern "C" aclnnStatus aclnnInplaceFillTensorGetWorkspaceSize(aclTensor* self_, const aclTensor* value_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceFillTensor", {self_, value_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceFillTensor)

extern "C" aclnnStatus aclnnInplaceOneGetWorkspaceSize(aclTensor* self_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceOne", {self_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceOne)

extern "C" aclnnStatus aclnnInplaceTrilGetWorkspaceSize(aclTensor* self_, int64_t diagonal_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceTril", {self_, diagonal_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceTril)

extern "C" aclnnStatus aclnnInplaceTriuGetWorkspaceSize(aclTensor* self_, int64_t diagonal_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceTriu", {self_, diagonal_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceTriu)

extern "C" aclnnStatus aclnnLinspaceGetWorkspaceSize(const aclScalar* start_, const aclScalar* end_, int64_t steps_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLinspace", {start_, end_, steps_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLinspace)

extern "C" aclnnStatus aclnnLogSpaceGetWorkspaceSize(const aclScalar* start_, const aclScalar* end_, int64_t steps_, double base_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLogSpace", {start_, end_, steps_, base_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLogSpace)

extern "C" aclnnStatus aclnnRangeGetWorkspaceSize(const aclScalar* start_, const aclScalar* end_, const aclScalar* step_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRange", {start_, end_, step_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRange)

extern "C" aclnnStatus aclnnReflectionPad1dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad1d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad1d)

extern "C" aclnnStatus aclnnReflectionPad1dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad1dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad1dBackward)

extern "C" aclnnStatus aclnnReflectionPad2dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad2d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad2d)

extern "C" aclnnStatus aclnnReflectionPad2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad2dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad2dBackward)

extern "C" aclnnStatus aclnnReflectionPad3dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad3d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad3d)

extern "C" aclnnStatus aclnnReflectionPad3dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReflectionPad3dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReflectionPad3dBackward)

extern "C" aclnnStatus aclnnRepeatGetWorkspaceSize(const aclTensor* self_, const aclIntArray* repeats_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeat", {self_, repeats_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeat)

extern "C" aclnnStatus aclnnRepeatInterleaveGetWorkspaceSize(const aclTensor* self_, const aclTensor* repeats_, int64_t size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleave", {self_, repeats_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleave)

extern "C" aclnnStatus aclnnRepeatInterleaveGradGetWorkspaceSize(const aclTensor* grad_, const aclTensor* repeats_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleaveGrad", {grad_, repeats_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleaveGrad)

extern "C" aclnnStatus aclnnRepeatInterleaveIntGetWorkspaceSize(const aclTensor* self_, int64_t repeats_, int64_t size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleaveInt", {self_, repeats_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleaveInt)

extern "C" aclnnStatus aclnnRepeatInterleaveIntWithDimGetWorkspaceSize(const aclTensor* self_, int64_t repeats_, int64_t dim_, int64_t size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleaveIntWithDim", {self_, repeats_, dim_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleaveIntWithDim)

extern "C" aclnnStatus aclnnRepeatInterleaveTensorGetWorkspaceSize(const aclTensor* repeats_, int64_t size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleaveTensor", {repeats_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleaveTensor)

extern "C" aclnnStatus aclnnRepeatInterleaveWithDimGetWorkspaceSize(const aclTensor* self_, const aclTensor* repeats_, int64_t dim_, int64_t size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRepeatInterleaveWithDim", {self_, repeats_, dim_, size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRepeatInterleaveWithDim)

extern "C" aclnnStatus aclnnReplicationPad1dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad1d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad1d)

extern "C" aclnnStatus aclnnReplicationPad1dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad1dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad1dBackward)

extern "C" aclnnStatus aclnnReplicationPad2dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad2d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad2d)

extern "C" aclnnStatus aclnnReplicationPad2dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad2dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad2dBackward)

extern "C" aclnnStatus aclnnReplicationPad3dGetWorkspaceSize(const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad3d", {self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad3d)

extern "C" aclnnStatus aclnnReplicationPad3dBackwardGetWorkspaceSize(const aclTensor* grad_, const aclTensor* self_, const aclIntArray* padding_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnReplicationPad3dBackward", {grad_, self_, padding_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnReplicationPad3dBackward)

extern "C" aclnnStatus aclnnRollGetWorkspaceSize(const aclTensor* self_, const aclIntArray* shifts_, const aclIntArray* dims_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRoll", {self_, shifts_, dims_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRoll)

extern "C" aclnnStatus aclnnSplitWithSizeGetWorkspaceSize(const aclTensor* self_, const aclIntArray* sizes_, int64_t dim_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnSplitWithSize", {self_, sizes_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnSplitWithSize)

extern "C" aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors_, int64_t dim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnStack", {tensors_, dim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnStack)

extern "C" aclnnStatus aclnnTrilGetWorkspaceSize(const aclTensor* self_, int64_t diagonal_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTril", {self_, diagonal_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTril)

extern "C" aclnnStatus aclnnTriuGetWorkspaceSize(const aclTensor* self_, int64_t diagonal_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTriu", {self_, diagonal_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTriu)

extern "C" aclnnStatus aclnnUnfoldGradGetWorkspaceSize(const aclTensor* grad_, const aclIntArray* shape_, int64_t dim_, int64_t size_, int64_t step_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnUnfoldGrad", {grad_, shape_, dim_, size_, step_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnUnfoldGrad)
