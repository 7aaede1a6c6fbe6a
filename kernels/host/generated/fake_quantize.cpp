// Generated from torch_ascend_ops/host/kernels/fake_quantize.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFakeQuantPerChannelAffineCachemaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* scale_, const aclTensor* zero_point_, int64_t axis_, int64_t low_, int64_t high_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFakeQuantPerChannelAffineCachemask", {self_, scale_, zero_point_, axis_, low_, high_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFakeQuantPerChannelAffineCachemask)

extern "C" aclnnStatus aclnnFakeQuantPerTensorAffineCachemaskGetWorkspaceSize(const aclTensor* self_, const aclTensor* scale_, const aclTensor* zero_point_, float enabled_, int64_t low_, int64_t high_, aclTensor* out0_, aclTensor* out1_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFakeQuantPerTensorAffineCachemask", {self_, scale_, zero_point_, enabled_, low_, high_, out0_, out1_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFakeQuantPerTensorAffineCachemask)
