#include "host/atb/operation.h"

#include <utility>

#include "ascend_host/acl.h"
#include "host/aclnn/executor.h"
#include "host/runtime/streams/faults.h"

namespace ascend::atb_host {
namespace {

constexpr int64_t kRunBytes = 32, kTileRows = 16;

void throw_if_failed(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  throw std::runtime_error(message ? message : "ATB failed with status " + std::to_string(status));
}

[[noreturn]] void lacks(const char* function) {
  throw std::runtime_error(std::string("the host runtime does not implement ATB's ") + function);
}

int64_t ceil_div(int64_t size, int64_t part) { return (size + part - 1) / part; }

class Context : public atb::Context {
 public:
  atb::Status SetExecuteStream(aclrtStream stream) override {
    stream_ = stream;
    return ACL_SUCCESS;
  }
  aclrtStream GetExecuteStream() const override { return stream_; }

 private:
  // torch_npu's threads share one context, and each sets its stream before it launches.
  static inline thread_local aclrtStream stream_ = nullptr;
};

}  // namespace

bool is_nz(const aclTensor* cache) {
  return (cache && cache->format == ACL_FORMAT_FRACTAL_NZ) ||
         std::string_view(aclrtGetSocName()).rfind("Ascend310P", 0) == 0;
}

void Converter::refuse(const std::string& reason) const {
  host::fail(ACLNN_ERR_PARAM_INVALID, reason);
}

aclTensor* Converter::output(const aclTensor* tensor) {
  if (!tensor) return nullptr;
  if (tensor->is_on_host) refuse("a tensor that must be on the npu is on the CPU");
  host::Dims shape = tensor->shape;
  if (const int64_t rank = tensor->rank();
      tensor->format == ACL_FORMAT_FRACTAL_NZ && (rank == 2 || rank == 3)) {
    const int64_t run = kRunBytes / host::item_size(tensor->dtype);
    shape = {rank == 3 ? shape[0] : 1, ceil_div(shape[rank - 1], run),
             ceil_div(shape[rank - 2], kTileRows) * kTileRows, run};
  }
  return &tensors_.emplace_back(aclTensor{shape, host::contiguous_strides(shape), tensor->offset,
                                          tensor->dtype, ACL_FORMAT_ND, tensor->storage});
}

const aclIntArray* Converter::lengths(const aclTensor* tensor, int row) {
  if (!tensor) return nullptr;
  // The C functions' descriptors do not say where their data is, but torch_npu sees to that.
  if (pack_ && !tensor->is_on_host) refuse("sequence lengths must be a tensor on the CPU");
  if (tensor->dtype != ACL_INT32 && tensor->dtype != ACL_UINT32) {
    refuse(std::string("sequence lengths must be int32, not ") + host::name_of(tensor->dtype));
  }
  const bool has_both = tensor->rank() == 2 && tensor->shape[0] == 2;
  const int64_t count = tensor->numel() / (has_both ? 2 : 1);
  const int32_t* first = tensor->data<int32_t>() + (has_both ? row * count : 0);
  return &arrays_.emplace_back(aclIntArray{{first, first + count}});
}

const aclTensor* Converter::described(const atb::SVector<atb::Tensor>& tensors, size_t& taken) {
  if (taken == tensors.size) refuse("these options need more tensors than were given");
  const atb::Tensor& given = tensors.begin()[taken++];
  if (given.desc.dtype == ACL_DT_UNDEFINED) return nullptr;
  const host::Dims shape(given.desc.shape, given.desc.shape + given.desc.rank);
  aclTensor& made = tensors_.emplace_back(
      aclTensor{shape, host::contiguous_strides(shape), 0, given.desc.dtype, given.desc.format,
                given.on_host ? given.on_host : given.on_device});
  made.is_on_host = given.on_host;
  return &made;
}

const aclTensor* Converter::next(bool is_present) {
  return is_present ? described(pack_->inputs, inputs_taken_) : nullptr;
}

aclTensor* Converter::next_output(bool is_present) {
  return is_present ? output(described(pack_->outputs, outputs_taken_)) : nullptr;
}

void Converter::check_all_taken() const {
  if (inputs_taken_ != pack_->inputs.size || outputs_taken_ != pack_->outputs.size) {
    refuse("these options need fewer tensors than were given");
  }
}

void Operation::discard() {
  if (executor_) aclDestroyAclOpExecutor(std::exchange(executor_, nullptr));
}

void Operation::prepare(Converter& converter, const Unpack& unpack) {
  discard();
  throw_if_failed(host::launch_status(host::guarded(name_, [&] {
    const Arguments arguments = unpack(converter);
    uint64_t workspace_size;
    if (host::make_executor(name_, arguments.data(), arguments.size(), {}, &workspace_size,
                            &executor_)) {
      // Its message already has the name.
      const std::string message = aclGetRecentErrMsg();
      converter.refuse(message.substr(message.find(": ") + 2));
    }
  })));
}

void Operation::launch(atb::Context* context) {
  // On torch_npu's queue a failed phase 1 returns, and leaves its fault for a synchronisation.
  if (!executor_) return;
  throw_if_failed(host::execute(name_, nullptr, 0, std::exchange(executor_, nullptr),
                                context->GetExecuteStream()));
}

atb::Status Operation::InferShape(const atb::SVector<atb::TensorDesc>&,
                                  atb::SVector<atb::TensorDesc>&) const {
  lacks("InferShape");
}

uint32_t Operation::GetInputNum() const { lacks("GetInputNum"); }
uint32_t Operation::GetOutputNum() const { lacks("GetOutputNum"); }

atb::Status Operation::Setup(const atb::VariantPack& pack, uint64_t& workspace_size,
                             atb::Context*) {
  workspace_size = 0;
  Converter converter(&pack);
  prepare(converter, [this](Converter& from) {
    Arguments arguments = unpack_(from);
    from.check_all_taken();
    return arguments;
  });
  return ACL_SUCCESS;
}

atb::Status Operation::Execute(const atb::VariantPack&, uint8_t*, uint64_t, atb::Context* context) {
  launch(context);
  return ACL_SUCCESS;
}

}  // namespace ascend::atb_host

namespace atb {

uint64_t Utils::GetTensorSize(const Tensor& tensor) {
  return ascend::count_elements(tensor.desc.rank, tensor.desc.shape) *
         ascend::host::item_size(tensor.desc.dtype);
}

Status CreateContext(Context** context) {
  *context = new ascend::atb_host::Context;
  return ACL_SUCCESS;
}

Status DestroyContext(Context* context) {
  delete context;
  return ACL_SUCCESS;
}

Status DestroyOperation(Operation* operation) {
  delete operation;
  return ACL_SUCCESS;
}

}  // namespace atb
