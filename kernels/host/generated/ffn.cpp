// Generated from torch_ascend_ops/host/kernels/ffn.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnFFNV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight1_, const aclTensor* weight2_, const aclIntArray* expert_tokens_, const aclTensor* bias1_, const aclTensor* bias2_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* dequant_scale1_, const aclTensor* dequant_scale2_, const aclTensor* antiquant_scale1_, const aclTensor* antiquant_scale2_, const aclTensor* antiquant_offset1_, const aclTensor* antiquant_offset2_, const char* activation_, int64_t inner_precise_, bool lists_ends_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFFNV2", {x_, weight1_, weight2_, expert_tokens_, bias1_, bias2_, scale_, offset_, dequant_scale1_, dequant_scale2_, antiquant_scale1_, antiquant_scale2_, antiquant_offset1_, antiquant_offset2_, activation_, inner_precise_, lists_ends_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFFNV2)
