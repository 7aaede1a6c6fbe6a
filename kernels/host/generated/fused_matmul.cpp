// Generated from torch_ascend_ops/host/kernels/fused_matmul.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddLoraGetWorkspaceSize(aclTensor* y_, const aclTensor* x_, const aclTensor* up_, const aclTensor* adapters_, const aclTensor* down_, int64_t layer_, double scale_, int64_t start_, int64_t width_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLora", {y_, x_, up_, adapters_, down_, layer_, scale_, start_, width_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLora)

extern "C" aclnnStatus aclnnFusedMatmulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x3_, const char* step_, int8_t cube_math_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedMatmul", {x1_, x2_, bias_, x3_, step_, cube_math_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedMatmul)
