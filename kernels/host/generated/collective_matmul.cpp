// Generated from torch_ascend_ops/host/kernels/collective_matmul.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAllGatherMatmulGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const char* group_, int64_t gather_index_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, aclTensor* gathered_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAllGatherMatmul", {x_, weight_, bias_, group_, gather_index_, turns_, stream_mode_, out_, gathered_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAllGatherMatmul)

extern "C" aclnnStatus aclnnAllGatherMatmulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* quant_scale_, int64_t block_size_, const char* group_, int64_t gather_index_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, const char* comm_mode_, aclTensor* out_, aclTensor* gathered_out_, aclTensor* amax_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAllGatherMatmulV2", {x_, weight_, bias_, x_scale_, scale_, quant_scale_, block_size_, group_, gather_index_, turns_, stream_mode_, group_size_, comm_mode_, out_, gathered_out_, amax_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAllGatherMatmulV2)

extern "C" aclnnStatus aclnnAlltoAllMatmulGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* axes_, const char* group_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllMatmul", {x_, weight_, bias_, axes_, group_, transposes_x_, transposes_weight_, out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllMatmul)

extern "C" aclnnStatus aclnnAlltoAllMatmulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* axes_, const char* group_, const char* comm_mode_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllMatmulV2", {x_, weight_, bias_, axes_, group_, comm_mode_, transposes_x_, transposes_weight_, out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllMatmulV2)

extern "C" aclnnStatus aclnnAlltoAllQuantMatmulGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* comm_scale_, const aclTensor* x_offset_, const aclTensor* offset_, const char* group_, const aclIntArray* axes_, int64_t x_mode_, int64_t weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t x_dtype_, int64_t group_size_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllQuantMatmul", {x_, weight_, bias_, x_scale_, scale_, comm_scale_, x_offset_, offset_, group_, axes_, x_mode_, weight_mode_, comm_quant_mode_, comm_dtype_, x_dtype_, group_size_, transposes_x_, transposes_weight_, out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllQuantMatmul)

extern "C" aclnnStatus aclnnAlltoAllQuantMatmulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* comm_scale_, const aclTensor* x_offset_, const aclTensor* offset_, const char* group_, const char* comm_mode_, const aclIntArray* axes_, int64_t x_mode_, int64_t weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t x_dtype_, int64_t group_size_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, aclTensor* arrived_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAlltoAllQuantMatmulV2", {x_, weight_, bias_, x_scale_, scale_, comm_scale_, x_offset_, offset_, group_, comm_mode_, axes_, x_mode_, weight_mode_, comm_quant_mode_, comm_dtype_, x_dtype_, group_size_, transposes_x_, transposes_weight_, out_, arrived_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAlltoAllQuantMatmulV2)

extern "C" aclnnStatus aclnnMatmulAllReduceGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulAllReduce", {x_, weight_, bias_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulAllReduce)

extern "C" aclnnStatus aclnnMatmulAllReduceV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulAllReduceV2", {x_, weight_, bias_, addend_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulAllReduceV2)

extern "C" aclnnStatus aclnnMatmulAllReduceV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const char* group_, const char* reduction_, const char* comm_mode_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulAllReduceV3", {x_, weight_, bias_, addend_, group_, reduction_, comm_mode_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulAllReduceV3)

extern "C" aclnnStatus aclnnMatmulAlltoAllGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* axes_, const char* group_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulAlltoAll", {x_, weight_, bias_, axes_, group_, transposes_x_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulAlltoAll)

extern "C" aclnnStatus aclnnMatmulAlltoAllV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclIntArray* axes_, const char* group_, const char* comm_mode_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulAlltoAllV2", {x_, weight_, bias_, axes_, group_, comm_mode_, transposes_x_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulAlltoAllV2)

extern "C" aclnnStatus aclnnMatmulReduceScatterGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulReduceScatter", {x_, weight_, bias_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulReduceScatter)

extern "C" aclnnStatus aclnnMatmulReduceScatterV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* quant_scale_, int64_t block_size_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, const char* comm_mode_, aclTensor* out_, aclTensor* amax_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulReduceScatterV2", {x_, weight_, bias_, x_scale_, scale_, quant_scale_, block_size_, group_, reduction_, turns_, stream_mode_, group_size_, comm_mode_, out_, amax_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulReduceScatterV2)

extern "C" aclnnStatus aclnnQuantMatmulAllReduceGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const aclTensor* scale_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAllReduce", {x_, weight_, bias_, addend_, scale_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAllReduce)

extern "C" aclnnStatus aclnnQuantMatmulAllReduceV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const aclTensor* scale_, const aclTensor* x_scale_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAllReduceV2", {x_, weight_, bias_, addend_, scale_, x_scale_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAllReduceV2)

extern "C" aclnnStatus aclnnQuantMatmulAllReduceV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const aclTensor* scale_, const aclTensor* x_scale_, const aclTensor* send_scale_, const aclTensor* return_scale_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAllReduceV3", {x_, weight_, bias_, addend_, scale_, x_scale_, send_scale_, return_scale_, group_, reduction_, turns_, stream_mode_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAllReduceV3)

extern "C" aclnnStatus aclnnQuantMatmulAllReduceV4GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_scale_, const aclTensor* return_scale_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, int64_t sends_tiles_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAllReduceV4", {x_, weight_, bias_, addend_, x_scale_, scale_, send_scale_, return_scale_, group_, reduction_, turns_, stream_mode_, group_size_, sends_tiles_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAllReduceV4)

extern "C" aclnnStatus aclnnQuantMatmulAllReduceV5GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* addend_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* send_scale_, const aclTensor* return_scale_, const char* group_, const char* reduction_, const char* comm_mode_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, int64_t sends_tiles_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAllReduceV5", {x_, weight_, bias_, addend_, x_scale_, scale_, send_scale_, return_scale_, group_, reduction_, comm_mode_, turns_, stream_mode_, group_size_, sends_tiles_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAllReduceV5)

extern "C" aclnnStatus aclnnQuantMatmulAlltoAllGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* comm_scale_, const aclTensor* x_offset_, const aclTensor* offset_, const aclIntArray* axes_, const char* group_, int64_t x_mode_, int64_t weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t group_size_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAlltoAll", {x_, weight_, bias_, x_scale_, scale_, comm_scale_, x_offset_, offset_, axes_, group_, x_mode_, weight_mode_, comm_quant_mode_, comm_dtype_, group_size_, transposes_x_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAlltoAll)

extern "C" aclnnStatus aclnnQuantMatmulAlltoAllV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* comm_scale_, const aclTensor* x_offset_, const aclTensor* offset_, const aclIntArray* axes_, const char* group_, const char* comm_mode_, int64_t x_mode_, int64_t weight_mode_, int64_t comm_quant_mode_, int64_t comm_dtype_, int64_t group_size_, bool transposes_x_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulAlltoAllV2", {x_, weight_, bias_, x_scale_, scale_, comm_scale_, x_offset_, offset_, axes_, group_, comm_mode_, x_mode_, weight_mode_, comm_quant_mode_, comm_dtype_, group_size_, transposes_x_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulAlltoAllV2)

extern "C" aclnnStatus aclnnWeightQuantMatmulAllReduceGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* addend_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantMatmulAllReduce", {x_, weight_, bias_, antiquant_scale_, antiquant_offset_, addend_, group_, reduction_, turns_, stream_mode_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantMatmulAllReduce)

extern "C" aclnnStatus aclnnWeightQuantMatmulAllReduceV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* addend_, const char* group_, const char* reduction_, const char* comm_mode_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantMatmulAllReduceV2", {x_, weight_, bias_, antiquant_scale_, antiquant_offset_, addend_, group_, reduction_, comm_mode_, turns_, stream_mode_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantMatmulAllReduceV2)
