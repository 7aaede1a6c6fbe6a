// Generated from torch_ascend_ops/host/kernels/factories.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start_, const aclScalar* end_, const aclScalar* step_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnArange", {start_, end_, step_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnArange)

extern "C" aclnnStatus aclnnEyeGetWorkspaceSize(int64_t rows_, int64_t columns_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnEye", {rows_, columns_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnEye)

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
