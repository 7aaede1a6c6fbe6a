// Generated from torch_ascend_ops/host/kernels/collective_experts.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAlltoAllvGroupedMatMulGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const char* group_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, bool wants_arrived_, aclTensor* out_, aclTensor* shared_out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllvGroupedMatMul", {x_, weight_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, group_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, wants_arrived_, out_, shared_out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllvGroupedMatMul)

extern "C" aclnnStatus aclnnAlltoAllvGroupedMatMulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const char* group_, const char* comm_mode_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, bool wants_arrived_, aclTensor* out_, aclTensor* shared_out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllvGroupedMatMulV2", {x_, weight_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, group_, comm_mode_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, wants_arrived_, out_, shared_out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllvGroupedMatMulV2)

extern "C" aclnnStatus aclnnAlltoAllvQuantGroupedMatMulGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const aclTensor* shared_x_scale_, const aclTensor* shared_scale_, int64_t x_mode_, int64_t weight_mode_, int64_t shared_x_mode_, int64_t shared_weight_mode_, const char* group_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, int64_t group_size_, bool wants_arrived_, aclTensor* out_, aclTensor* shared_out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllvQuantGroupedMatMul", {x_, weight_, x_scale_, scale_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, shared_x_scale_, shared_scale_, x_mode_, weight_mode_, shared_x_mode_, shared_weight_mode_, group_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, group_size_, wants_arrived_, out_, shared_out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllvQuantGroupedMatMul)

extern "C" aclnnStatus aclnnAlltoAllvQuantGroupedMatMulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const aclTensor* shared_x_scale_, const aclTensor* shared_scale_, int64_t x_mode_, int64_t weight_mode_, int64_t shared_x_mode_, int64_t shared_weight_mode_, const char* group_, const char* comm_mode_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, int64_t group_size_, bool wants_arrived_, aclTensor* out_, aclTensor* shared_out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllvQuantGroupedMatMulV2", {x_, weight_, x_scale_, scale_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, shared_x_scale_, shared_scale_, x_mode_, weight_mode_, shared_x_mode_, shared_weight_mode_, group_, comm_mode_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, group_size_, wants_arrived_, out_, shared_out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllvQuantGroupedMatMulV2)

extern "C" aclnnStatus aclnnGroupedMatMulAlltoAllvGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const char* group_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, aclTensor* out_, aclTensor* shared_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatMulAlltoAllv", {x_, weight_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, group_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, out_, shared_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatMulAlltoAllv)

extern "C" aclnnStatus aclnnGroupedMatMulAlltoAllvV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const char* group_, const char* comm_mode_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, aclTensor* out_, aclTensor* shared_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatMulAlltoAllvV2", {x_, weight_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, group_, comm_mode_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, out_, shared_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatMulAlltoAllvV2)

extern "C" aclnnStatus aclnnQuantGroupedMatMulAlltoAllvGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const aclTensor* shared_x_scale_, const aclTensor* shared_scale_, const aclTensor* comm_scale_, int64_t x_mode_, int64_t weight_mode_, int64_t shared_x_mode_, int64_t shared_weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t group_size_, const char* group_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, aclTensor* out_, aclTensor* shared_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantGroupedMatMulAlltoAllv", {x_, weight_, x_scale_, scale_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, shared_x_scale_, shared_scale_, comm_scale_, x_mode_, weight_mode_, shared_x_mode_, shared_weight_mode_, comm_quant_mode_, comm_dtype_, group_size_, group_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, out_, shared_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantGroupedMatMulAlltoAllv)

extern "C" aclnnStatus aclnnQuantGroupedMatMulAlltoAllvV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_tensor_, const aclTensor* receive_tensor_, const aclTensor* shared_x_, const aclTensor* shared_weight_, const aclTensor* shared_x_scale_, const aclTensor* shared_scale_, const aclTensor* comm_scale_, int64_t x_mode_, int64_t weight_mode_, int64_t shared_x_mode_, int64_t shared_weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t group_size_, const char* group_, const char* comm_mode_, int64_t world_size_, const aclIntArray* send_counts_, const aclIntArray* receive_counts_, bool transposes_weight_, bool transposes_shared_, aclTensor* out_, aclTensor* shared_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantGroupedMatMulAlltoAllvV2", {x_, weight_, x_scale_, scale_, send_tensor_, receive_tensor_, shared_x_, shared_weight_, shared_x_scale_, shared_scale_, comm_scale_, x_mode_, weight_mode_, shared_x_mode_, shared_weight_mode_, comm_quant_mode_, comm_dtype_, group_size_, group_, comm_mode_, world_size_, send_counts_, receive_counts_, transposes_weight_, transposes_shared_, out_, shared_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantGroupedMatMulAlltoAllvV2)
