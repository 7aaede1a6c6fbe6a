// Generated from torch_ascend_ops/host/kernels/matmul/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnAddLoraGetWorkspaceSize(aclTensor* y_, const aclTensor* x_, const aclTensor* up_, const aclTensor* adapters_, const aclTensor* down_, int64_t layer_, double scale_, int64_t start_, int64_t width_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddLora", {y_, x_, up_, adapters_, down_, layer_, scale_, start_, width_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddLora)

extern "C" aclnnStatus aclnnAddbmmGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddbmm", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddbmm)

extern "C" aclnnStatus aclnnAddmmWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddmmWeightNz", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddmmWeightNz)

extern "C" aclnnStatus aclnnAddmvGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat_, const aclTensor* vec_, const aclScalar* alpha_, const aclScalar* beta_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddmv", {self_, mat_, vec_, alpha_, beta_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddmv)

extern "C" aclnnStatus aclnnAddrGetWorkspaceSize(const aclTensor* self_, const aclTensor* vec1_, const aclTensor* vec2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnAddr", {self_, vec1_, vec2_, beta_, alpha_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnAddr)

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

extern "C" aclnnStatus aclnnBaddbmmGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBaddbmm", {self_, mat1_, mat2_, beta_, alpha_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBaddbmm)

extern "C" aclnnStatus aclnnBatchMatMulGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchMatMul", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchMatMul)

extern "C" aclnnStatus aclnnBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnBatchMatMulWeightNz", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnBatchMatMulWeightNz)

extern "C" aclnnStatus aclnnDotGetWorkspaceSize(const aclTensor* self_, const aclTensor* other_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDot", {self_, other_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDot)

extern "C" aclnnStatus aclnnDualLevelQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_outer_scale_, const aclTensor* x2_outer_scale_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t outer_block_, int64_t block_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnDualLevelQuantMatmulWeightNz", {x1_, x2_, x1_outer_scale_, x2_outer_scale_, x1_scale_, x2_scale_, bias_, transposes_x1_, transposes_x2_, outer_block_, block_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnDualLevelQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnFusedMatmulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x3_, const char* step_, int8_t cube_math_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedMatmul", {x1_, x2_, bias_, x3_, step_, cube_math_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedMatmul)

extern "C" aclnnStatus aclnnFusedQuantMatmulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, const aclTensor* x3_, const char* activation_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedQuantMatmul", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, x3_, activation_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedQuantMatmul)

extern "C" aclnnStatus aclnnFusedQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, const aclTensor* x3_, const char* activation_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnFusedQuantMatmulWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, x3_, activation_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnFusedQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnInplaceAddmmGetWorkspaceSize(aclTensor* self_, const aclTensor* mat1_, const aclTensor* mat2_, const aclScalar* beta_, const aclScalar* alpha_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddmm", {self_, mat1_, mat2_, beta_, alpha_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddmm)

extern "C" aclnnStatus aclnnInplaceAddrGetWorkspaceSize(aclTensor* self_, const aclTensor* vec1_, const aclTensor* vec2_, const aclScalar* beta_, const aclScalar* alpha_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnInplaceAddr", {self_, vec1_, vec2_, beta_, alpha_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnInplaceAddr)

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

extern "C" aclnnStatus aclnnMatmulWeightNzGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMatmulWeightNz", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMatmulWeightNz)

extern "C" aclnnStatus aclnnMvGetWorkspaceSize(const aclTensor* self_, const aclTensor* mat2_, aclTensor* out_, int8_t cube_math_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnMv", {self_, mat2_, out_, cube_math_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnMv)

extern "C" aclnnStatus aclnnQuantBatchMatmulInplaceAddGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, aclTensor* out_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantBatchMatmulInplaceAdd", {x1_, x2_, x1_scale_, x2_scale_, out_, transposes_x1_, transposes_x2_, group_size_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantBatchMatmulInplaceAdd)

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

extern "C" aclnnStatus aclnnQuantMatmulDequantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* weight_scale_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* x_offset_, const aclTensor* smooth_, const char* granularity_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulDequant", {x_, weight_, weight_scale_, bias_, x_scale_, x_offset_, smooth_, granularity_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulDequant)

extern "C" aclnnStatus aclnnQuantMatmulReduceSumWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, const aclIntArray* dims_, bool keepdim_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulReduceSumWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, dims_, keepdim_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulReduceSumWeightNz)

extern "C" aclnnStatus aclnnQuantMatmulV5GetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulV5", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulV5)

extern "C" aclnnStatus aclnnQuantMatmulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, const aclTensor* y_scale_, const aclTensor* x1_offset_, const aclTensor* x2_offset_, const aclTensor* y_offset_, const aclTensor* bias_, bool transposes_x1_, bool transposes_x2_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantMatmulWeightNz", {x1_, x2_, x1_scale_, x2_scale_, y_scale_, x1_offset_, x2_offset_, y_offset_, bias_, transposes_x1_, transposes_x2_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantMatmulWeightNz)

extern "C" aclnnStatus aclnnTransposeBatchMatMulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* scale_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int8_t cube_math_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeBatchMatMul", {x1_, x2_, bias_, scale_, perm_x1_, perm_x2_, perm_y_, cube_math_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeBatchMatMul)

extern "C" aclnnStatus aclnnTransposeBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* scale_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int8_t cube_math_, int32_t batch_split_factor_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeBatchMatMulWeightNz", {x1_, x2_, bias_, scale_, perm_x1_, perm_x2_, perm_y_, cube_math_, batch_split_factor_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeBatchMatMulWeightNz)

extern "C" aclnnStatus aclnnTransposeQuantBatchMatMulGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, int32_t dst_type_, int64_t group_size_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int32_t parts_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeQuantBatchMatMul", {x1_, x2_, bias_, x1_scale_, x2_scale_, dst_type_, group_size_, perm_x1_, perm_x2_, perm_y_, parts_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeQuantBatchMatMul)

extern "C" aclnnStatus aclnnTransposeQuantBatchMatMulWeightNzGetWorkspaceSize(const aclTensor* x1_, const aclTensor* x2_, const aclTensor* bias_, const aclTensor* x1_scale_, const aclTensor* x2_scale_, int32_t dst_type_, int64_t group_size_, const aclIntArray* perm_x1_, const aclIntArray* perm_x2_, const aclIntArray* perm_y_, int32_t parts_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnTransposeQuantBatchMatMulWeightNz", {x1_, x2_, bias_, x1_scale_, x2_scale_, dst_type_, group_size_, perm_x1_, perm_x2_, perm_y_, parts_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnTransposeQuantBatchMatMulWeightNz)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulNzGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulNz", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulNz)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulV2", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulV2)

extern "C" aclnnStatus aclnnWeightQuantBatchMatmulV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* out_scale_, const aclTensor* out_offset_, const aclTensor* bias_, int32_t group_size_, int32_t may_be_imprecise_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantBatchMatmulV3", {x_, weight_, scale_, offset_, out_scale_, out_offset_, bias_, group_size_, may_be_imprecise_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantBatchMatmulV3)

extern "C" aclnnStatus aclnnWeightQuantMatmulAllReduceGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* addend_, const char* group_, const char* reduction_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantMatmulAllReduce", {x_, weight_, bias_, antiquant_scale_, antiquant_offset_, addend_, group_, reduction_, turns_, stream_mode_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantMatmulAllReduce)

extern "C" aclnnStatus aclnnWeightQuantMatmulAllReduceV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* bias_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* addend_, const char* group_, const char* reduction_, const char* comm_mode_, int64_t turns_, int64_t stream_mode_, int64_t group_size_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantMatmulAllReduceV2", {x_, weight_, bias_, antiquant_scale_, antiquant_offset_, addend_, group_, reduction_, comm_mode_, turns_, stream_mode_, group_size_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantMatmulAllReduceV2)

extern "C" aclnnStatus aclnnWeightQuantPreprocessGetWorkspaceSize(const aclTensor* weight_, const aclTensor* scale_, const aclTensor* offset_, const aclTensor* bias_, aclDataType x_dtype_, aclDataType x_scale_dtype_, int64_t group_size_, aclTensor* weight_out_, aclTensor* scale_out_, aclTensor* offset_out_, aclTensor* bias_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnWeightQuantPreprocess", {weight_, scale_, offset_, bias_, x_dtype_, x_scale_dtype_, group_size_, weight_out_, scale_out_, offset_out_, bias_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnWeightQuantPreprocess)
