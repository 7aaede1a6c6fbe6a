// Generated from torch_ascend_ops/host/kernels/padding.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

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
