// Generated from torch_ascend_ops/host/kernels/grouped_matmul.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnGroupedMatmulGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* weight_, const aclTensorList* bias_, const aclTensorList* scale_, const aclTensorList* offset_, const aclTensorList* antiquant_scale_, const aclTensorList* antiquant_offset_, const aclIntArray* ends_, int64_t split_item_, aclTensorList* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmul", {x_, weight_, bias_, scale_, offset_, antiquant_scale_, antiquant_offset_, ends_, split_item_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmul)

extern "C" aclnnStatus aclnnGroupedMatmulAddGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* group_list_, aclTensor* total_, bool transposes_x_, bool transposes_weight_, int64_t group_type_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulAdd", {x_, weight_, group_list_, total_, transposes_x_, transposes_weight_, group_type_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulAdd)

extern "C" aclnnStatus aclnnGroupedMatmulAddV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* group_list_, aclTensor* total_, bool transposes_x_, bool transposes_weight_, int64_t group_type_, int64_t listing_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulAddV2", {x_, weight_, group_list_, total_, transposes_x_, transposes_weight_, group_type_, listing_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulAddV2)

extern "C" aclnnStatus aclnnGroupedMatmulFinalizeRoutingV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* bias_, const aclTensor* offset_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* x_scale_, const aclTensor* group_list_, const aclTensor* shared_, const aclTensor* logit_, const aclTensor* tokens_, int64_t dtype_, float shared_weight_, int64_t shared_offset_, bool transposes_x_, bool transposes_weight_, int64_t listing_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulFinalizeRoutingV2", {x_, weight_, scale_, bias_, offset_, antiquant_scale_, antiquant_offset_, x_scale_, group_list_, shared_, logit_, tokens_, dtype_, shared_weight_, shared_offset_, transposes_x_, transposes_weight_, listing_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulFinalizeRoutingV2)

extern "C" aclnnStatus aclnnGroupedMatmulFinalizeRoutingV3GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* bias_, const aclTensor* offset_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* x_scale_, const aclTensor* group_list_, const aclTensor* shared_, const aclTensor* logit_, const aclTensor* tokens_, int64_t dtype_, float shared_weight_, int64_t shared_offset_, bool transposes_x_, bool transposes_weight_, int64_t listing_, const aclIntArray* tuning_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulFinalizeRoutingV3", {x_, weight_, scale_, bias_, offset_, antiquant_scale_, antiquant_offset_, x_scale_, group_list_, shared_, logit_, tokens_, dtype_, shared_weight_, shared_offset_, transposes_x_, transposes_weight_, listing_, tuning_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulFinalizeRoutingV3)

extern "C" aclnnStatus aclnnGroupedMatmulFinalizeRoutingWeightNzGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* group_list_, const aclTensor* shared_, const aclTensor* logit_, const aclTensor* tokens_, int64_t dtype_, float shared_weight_, int64_t shared_offset_, bool transposes_x_, bool transposes_weight_, int64_t listing_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulFinalizeRoutingWeightNz", {x_, weight_, scale_, bias_, x_scale_, group_list_, shared_, logit_, tokens_, dtype_, shared_weight_, shared_offset_, transposes_x_, transposes_weight_, listing_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulFinalizeRoutingWeightNz)

extern "C" aclnnStatus aclnnGroupedMatmulFinalizeRoutingWeightNzV2GetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* bias_, const aclTensor* offset_, const aclTensor* antiquant_scale_, const aclTensor* antiquant_offset_, const aclTensor* x_scale_, const aclTensor* group_list_, const aclTensor* shared_, const aclTensor* logit_, const aclTensor* tokens_, int64_t dtype_, float shared_weight_, int64_t shared_offset_, bool transposes_x_, bool transposes_weight_, int64_t listing_, const aclIntArray* tuning_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulFinalizeRoutingWeightNzV2", {x_, weight_, scale_, bias_, offset_, antiquant_scale_, antiquant_offset_, x_scale_, group_list_, shared_, logit_, tokens_, dtype_, shared_weight_, shared_offset_, transposes_x_, transposes_weight_, listing_, tuning_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulFinalizeRoutingWeightNzV2)

extern "C" aclnnStatus aclnnGroupedMatmulSwigluQuantV2GetWorkspaceSize(const aclTensor* x_, const aclTensorList* weight_, const aclTensorList* scale_, const aclTensorList* assist_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* smooth_, const aclTensor* group_list_, int64_t dequant_mode_, int64_t dequant_dtype_, int64_t quant_mode_, int64_t listing_, const aclIntArray* tuning_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulSwigluQuantV2", {x_, weight_, scale_, assist_, bias_, x_scale_, smooth_, group_list_, dequant_mode_, dequant_dtype_, quant_mode_, listing_, tuning_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulSwigluQuantV2)

extern "C" aclnnStatus aclnnGroupedMatmulSwigluQuantWeightNZGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* assist_, const aclTensor* offset_, const aclTensor* scale_, const aclTensor* x_scale_, const aclTensor* group_list_, aclTensor* out_, aclTensor* scale_out_, aclTensor* offset_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulSwigluQuantWeightNZ", {x_, weight_, assist_, offset_, scale_, x_scale_, group_list_, out_, scale_out_, offset_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulSwigluQuantWeightNZ)

extern "C" aclnnStatus aclnnGroupedMatmulSwigluQuantWeightNzV2GetWorkspaceSize(const aclTensor* x_, const aclTensorList* weight_, const aclTensorList* scale_, const aclTensorList* assist_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* smooth_, const aclTensor* group_list_, int64_t dequant_mode_, int64_t dequant_dtype_, int64_t quant_mode_, int64_t listing_, const aclIntArray* tuning_, aclTensor* out_, aclTensor* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulSwigluQuantWeightNzV2", {x_, weight_, scale_, assist_, bias_, x_scale_, smooth_, group_list_, dequant_mode_, dequant_dtype_, quant_mode_, listing_, tuning_, out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulSwigluQuantWeightNzV2)

extern "C" aclnnStatus aclnnGroupedMatmulV4GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* weight_, const aclTensorList* bias_, const aclTensorList* scale_, const aclTensorList* offset_, const aclTensorList* antiquant_scale_, const aclTensorList* antiquant_offset_, const aclTensorList* per_token_scale_, const aclTensor* group_list_, const aclTensorList* activation_input_, const aclTensorList* activation_scale_, const aclTensorList* activation_offset_, int64_t split_item_, int64_t group_type_, int64_t listing_, int64_t act_type_, aclTensorList* out_, aclTensorList* activation_out_, aclTensorList* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulV4", {x_, weight_, bias_, scale_, offset_, antiquant_scale_, antiquant_offset_, per_token_scale_, group_list_, activation_input_, activation_scale_, activation_offset_, split_item_, group_type_, listing_, act_type_, out_, activation_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulV4)

extern "C" aclnnStatus aclnnGroupedMatmulV5GetWorkspaceSize(const aclTensorList* x_, const aclTensorList* weight_, const aclTensorList* bias_, const aclTensorList* scale_, const aclTensorList* offset_, const aclTensorList* antiquant_scale_, const aclTensorList* antiquant_offset_, const aclTensorList* per_token_scale_, const aclTensor* group_list_, const aclTensorList* activation_input_, const aclTensorList* activation_scale_, const aclTensorList* activation_offset_, int64_t split_item_, int64_t group_type_, int64_t listing_, int64_t act_type_, const aclIntArray* tuning_, aclTensorList* out_, aclTensorList* activation_out_, aclTensorList* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulV5", {x_, weight_, bias_, scale_, offset_, antiquant_scale_, antiquant_offset_, per_token_scale_, group_list_, activation_input_, activation_scale_, activation_offset_, split_item_, group_type_, listing_, act_type_, tuning_, out_, activation_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulV5)

extern "C" aclnnStatus aclnnGroupedMatmulWeightNzGetWorkspaceSize(const aclTensorList* x_, const aclTensorList* weight_, const aclTensorList* bias_, const aclTensorList* scale_, const aclTensorList* offset_, const aclTensorList* antiquant_scale_, const aclTensorList* antiquant_offset_, const aclTensorList* per_token_scale_, const aclTensor* group_list_, const aclTensorList* activation_input_, const aclTensorList* activation_scale_, const aclTensorList* activation_offset_, int64_t split_item_, int64_t group_type_, int64_t listing_, int64_t act_type_, const aclIntArray* tuning_, int64_t quant_group_size_, aclTensorList* out_, aclTensorList* activation_out_, aclTensorList* scale_out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGroupedMatmulWeightNz", {x_, weight_, bias_, scale_, offset_, antiquant_scale_, antiquant_offset_, per_token_scale_, group_list_, activation_input_, activation_scale_, activation_offset_, split_item_, group_type_, listing_, act_type_, tuning_, quant_group_size_, out_, activation_out_, scale_out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGroupedMatmulWeightNz)

extern "C" aclnnStatus aclnnQuantGroupedMatmulDequantGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* group_list_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* x_offset_, const aclTensor* smooth_, const char* mode_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantGroupedMatmulDequant", {x_, weight_, scale_, group_list_, bias_, x_scale_, x_offset_, smooth_, mode_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantGroupedMatmulDequant)

extern "C" aclnnStatus aclnnQuantGroupedMatmulDequantWeightNZGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* scale_, const aclTensor* group_list_, const aclTensor* bias_, const aclTensor* x_scale_, const aclTensor* x_offset_, const aclTensor* smooth_, const char* mode_, bool transposes_weight_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantGroupedMatmulDequantWeightNZ", {x_, weight_, scale_, group_list_, bias_, x_scale_, x_offset_, smooth_, mode_, transposes_weight_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantGroupedMatmulDequantWeightNZ)

extern "C" aclnnStatus aclnnQuantGroupedMatmulInplaceAddGetWorkspaceSize(const aclTensor* x_, const aclTensor* weight_, const aclTensor* x_scale_, const aclTensor* scale_, const aclTensor* group_list_, aclTensor* total_, int64_t listing_, int64_t group_size_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnQuantGroupedMatmulInplaceAdd", {x_, weight_, x_scale_, scale_, group_list_, total_, listing_, group_size_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnQuantGroupedMatmulInplaceAdd)
