// Generated from torch_ascend_ops/host/kernels/recurrent/ by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/entry_point.h"

using ascend::host::delegate;

extern "C" aclnnStatus aclnnChunkGatedDeltaRuleGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* beta_, const aclTensor* states_, const aclTensor* lengths_, float scale_, const aclTensor* gate_, aclTensor* out_, aclTensor* final_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnChunkGatedDeltaRule", {query_, key_, value_, beta_, states_, lengths_, scale_, gate_, out_, final_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnChunkGatedDeltaRule)

extern "C" aclnnStatus aclnnGRUGetWorkspaceSize(const aclTensor* input_, const aclTensorList* parameters_, const aclTensor* initial_, const aclTensor* batch_sizes_, bool has_bias_, int64_t layers_, double dropout_, bool train_, bool bidirectional_, bool batch_first_, aclTensor* output_, aclTensor* hy_, aclTensorList* r_, aclTensorList* z_, aclTensorList* n_, aclTensorList* hn_, aclTensorList* h_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGRU", {input_, parameters_, initial_, batch_sizes_, has_bias_, layers_, dropout_, train_, bidirectional_, batch_first_, output_, hy_, r_, z_, n_, hn_, h_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGRU)

extern "C" aclnnStatus aclnnGRUBackwardGetWorkspaceSize(const aclTensor* input_, const aclTensorList* parameters_, const aclTensor* initial_, const aclTensor* dy_, const aclTensor* dh_, const aclTensorList* r_, const aclTensorList* z_, const aclTensorList* n_, const aclTensorList* hn_, const aclTensorList* h_, const aclTensor* batch_sizes_, bool has_bias_, int64_t layers_, bool bidirectional_, bool batch_first_, aclTensor* d_input_, aclTensor* dh0_, aclTensorList* d_parameters_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnGRUBackward", {input_, parameters_, initial_, dy_, dh_, r_, z_, n_, hn_, h_, batch_sizes_, has_bias_, layers_, bidirectional_, batch_first_, d_input_, dh0_, d_parameters_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnGRUBackward)

extern "C" aclnnStatus aclnnLSTMGetWorkspaceSize(const aclTensor* input_, const aclTensorList* parameters_, const aclTensorList* initial_, const aclTensor* batch_sizes_, bool has_bias_, int64_t layers_, double dropout_, bool train_, bool bidirectional_, bool batch_first_, aclTensor* output_, aclTensor* hy_, aclTensor* cy_, aclTensorList* i_, aclTensorList* g_, aclTensorList* f_, aclTensorList* o_, aclTensorList* h_, aclTensorList* c_, aclTensorList* tanh_c_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLSTM", {input_, parameters_, initial_, batch_sizes_, has_bias_, layers_, dropout_, train_, bidirectional_, batch_first_, output_, hy_, cy_, i_, g_, f_, o_, h_, c_, tanh_c_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLSTM)

extern "C" aclnnStatus aclnnLstmBackwardGetWorkspaceSize(const aclTensor* input_, const aclTensorList* initial_, const aclTensorList* parameters_, const aclTensor* dy_, const aclTensor* dh_, const aclTensor* dc_, const aclTensorList* i_, const aclTensorList* g_, const aclTensorList* f_, const aclTensorList* o_, const aclTensorList* h_, const aclTensorList* c_, const aclTensorList* tanh_c_, const aclTensor* batch_sizes_, bool has_bias_, int64_t layers_, double dropout_, bool train_, bool bidirectional_, bool batch_first_, const aclBoolArray* mask_, aclTensor* d_input_, aclTensor* dh0_, aclTensor* dc0_, aclTensorList* d_parameters_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnLstmBackward", {input_, initial_, parameters_, dy_, dh_, dc_, i_, g_, f_, o_, h_, c_, tanh_c_, batch_sizes_, has_bias_, layers_, dropout_, train_, bidirectional_, batch_first_, mask_, d_input_, dh0_, dc0_, d_parameters_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnLstmBackward)

extern "C" aclnnStatus aclnnRecurrentGatedDeltaRuleGetWorkspaceSize(const aclTensor* query_, const aclTensor* key_, const aclTensor* value_, const aclTensor* beta_, aclTensor* states_, const aclTensor* lengths_, const aclTensor* slots_, const aclTensor* gate_, const aclTensor* key_gate_, const aclTensor* accepted_, float scale_, aclTensor* out_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnRecurrentGatedDeltaRule", {query_, key_, value_, beta_, states_, lengths_, slots_, gate_, key_gate_, accepted_, scale_, out_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnRecurrentGatedDeltaRule)

extern "C" aclnnStatus aclnnThnnFusedLstmCellGetWorkspaceSize(const aclTensor* from_input_, const aclTensor* from_hidden_, const aclTensor* c0_, const aclTensor* input_bias_, const aclTensor* hidden_bias_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnThnnFusedLstmCell", {from_input_, from_hidden_, c0_, input_bias_, hidden_bias_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnThnnFusedLstmCell)

extern "C" aclnnStatus aclnnThnnFusedLstmCellBackwardGetWorkspaceSize(const aclTensor* dh_, const aclTensor* dc_, const aclTensor* c0_, const aclTensor* c_, const aclTensor* gates_, bool has_bias_, aclTensor* out0_, aclTensor* out1_, aclTensor* out2_, uint64_t* size, aclOpExecutor** executor) {
  return delegate("aclnnThnnFusedLstmCellBackward", {dh_, dc_, c0_, c_, gates_, has_bias_, out0_, out1_, out2_}, size, executor);
}
ACLNN_PHASE_TWO(aclnnThnnFusedLstmCellBackward)
