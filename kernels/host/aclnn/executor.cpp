#include "host/aclnn/executor.h"

#include <algorithm>

#include "host/aclnn/embedder.h"
#include "host/runtime/checking.h"
#include "host/runtime/counters.h"
#include "host/runtime/devices.h"
#include "host/runtime/memory.h"
#include "host/runtime/streams.h"

namespace {

std::atomic<int64_t> executor_count{0};

}  // namespace

struct aclOpExecutor {
  aclOpExecutor(std::string_view name, ascend::host::Arguments arguments)
      : name(name), arguments(std::move(arguments)) {
    ++executor_count;
  }
  ~aclOpExecutor() { --executor_count; }

  std::string_view name;
  ascend::host::Arguments arguments;
  ascend::host::Work work;
  bool repeats = false;
};

namespace ascend::host {
namespace {

// acldvpp operators share the protocol, but have status codes of their own.
aclnnStatus in_dialect(std::string_view name, aclnnStatus status) {
  if (status == ACLNN_SUCCESS || name.rfind("acldvpp", 0) != 0) return status;
  switch (status) {
    case ACLNN_ERR_PARAM_NULLPTR:
      return ACLDVPP_ERR_PARAM_NULLPTR;
    case ACLNN_ERR_PARAM_INVALID:
      return ACLDVPP_ERR_PARAM_INVALID;
    case ACLNN_ERR_RUNTIME_ERROR:
      return ACLDVPP_ERR_RUNTIME_ERROR;
    default:
      return ACLDVPP_ERR_INNER;
  }
}

template <class Prepare>
aclnnStatus make_executor(std::string_view name, Arguments arguments, uint64_t* workspace_size,
                          aclOpExecutor** executor, const Prepare& prepare) {
  const auto body = [&] {
    if (!workspace_size || !executor) fail(ACLNN_ERR_PARAM_NULLPTR, "a result pointer is NULL");
    auto made = std::make_unique<aclOpExecutor>(name, std::move(arguments));
    for_each_tensor(made->arguments, check_readable);
    made->work = prepare(*made);
    if (Embedder* lent = embedder) lent->observe(name, made->arguments);
    *workspace_size = made->work.workspace_size;
    *executor = made.release();
  };
  return in_dialect(name, guarded(name, body, ACLNN_ERR_INNER));
}

}  // namespace

int32_t launch_device(aclrtStream stream) {
  const int32_t device = device_of(stream);
  if (device != current_device()) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to device ", device,
         ", but the current device is ", current_device());
  }
  return device;
}

void check_on_device(const char* what, const void* pointer, size_t size, int32_t device) {
  if (size == 0) return;
  if (const auto owner = device_holding(pointer, size); !owner || !can_reach(device, *owner)) {
    fail(ACLNN_ERR_RUNTIME_ERROR, what, " (", size, " bytes at ", pointer,
         ") is not inside a live allocation of device ", device);
  }
}

void check_readable(const aclTensor& tensor) {
  constexpr aclFormat kPlain[] = {ACL_FORMAT_ND,    ACL_FORMAT_NCHW, ACL_FORMAT_NCL,
                                  ACL_FORMAT_NCDHW, ACL_FORMAT_NHWC, ACL_FORMAT_NDHWC};
  if (std::find(std::begin(kPlain), std::end(kPlain), tensor.format) == std::end(kPlain)) {
    fail(ACLNN_ERR_PARAM_INVALID, "the host runtime does not implement private format ",
         tensor.format);
  }
  if (item_size(tensor.dtype) == 0) {
    fail(ACLNN_ERR_PARAM_INVALID, "the host runtime does not implement dtype ", tensor.dtype);
  }
  const auto has_negative = [](const Dims& dims) {
    return std::any_of(dims.begin(), dims.end(), [](int64_t value) { return value < 0; });
  };
  if (tensor.offset < 0 || has_negative(tensor.shape) || has_negative(tensor.strides)) {
    fail(ACLNN_ERR_PARAM_INVALID, "a tensor has a negative size, stride or offset");
  }
}

int64_t live_executors() { return executor_count; }

aclnnStatus plan(std::string_view name, std::initializer_list<Argument> arguments,
                 uint64_t* workspace_size, aclOpExecutor** executor,
                 const std::function<Work()>& prepare) {
  return make_executor(name, arguments, workspace_size, executor,
                       [&](const aclOpExecutor&) { return prepare(); });
}

aclnnStatus delegate(std::string_view name, Arguments arguments, uint64_t* workspace_size,
                     aclOpExecutor** executor) {
  return make_executor(
      name, std::move(arguments), workspace_size, executor, [](const aclOpExecutor& made) {
        constexpr int kMissing = ACLNN_ERR_INNER_FIND_KERNEL_ERROR;
        required_embedder(kMissing).check(made.name, made.arguments);
        return Work{[&made](void*) { required_embedder(kMissing).run(made.name, made.arguments); }};
      });
}

aclnnStatus execute(std::string_view name, void* workspace, uint64_t workspace_size,
                    aclOpExecutor* executor, aclrtStream stream) {
  const std::unique_ptr<aclOpExecutor> one_shot(executor && !executor->repeats ? executor
                                                                               : nullptr);
  const auto body = [&] {
    if (!executor) fail(ACLNN_ERR_PARAM_NULLPTR, "the executor is NULL");
    if (!workspace && workspace_size > 0) fail(ACLNN_ERR_PARAM_NULLPTR, "the workspace is NULL");
    const uint64_t needed = executor->work.workspace_size;
    if (workspace_size < needed)
      fail(ACLNN_ERR_PARAM_INVALID, "the workspace needs ", needed, " bytes");
    const int32_t device = launch_device(stream);
    check_on_device("the workspace", workspace, needed, device);
    for_each_tensor(executor->arguments, [&](const aclTensor& tensor) {
      check_on_device("a tensor", tensor.data(), tensor.span(), device);
    });
    const DeviceAccess access;
    run_counted(name, [&] { executor->work.run(workspace); });
  };
  return in_dialect(name, guarded(name, body, ACLNN_ERR_INNER));
}

}  // namespace ascend::host

using namespace ascend::host;

aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return guarded(__func__, [&] {
    if (!executor) fail(ACLNN_ERR_INNER_NULLPTR, "the executor is NULL");
    if (!executor->work.repeatable) fail(ACLNN_ERR_INNER, "this plan cannot be repeated");
    executor->repeats = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (!executor) return report(__func__, ACLNN_ERR_INNER_NULLPTR, "the executor is NULL");
  delete executor;
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                             void* storage) {
  return guarded(__func__, [&] {
    if (!executor || !tensor) fail(ACLNN_ERR_INNER_NULLPTR, "an argument is NULL");
    // As on CANN, an absent tensor has an index too.
    size_t position = 0;
    bool matches = false;
    const auto count = [&](const aclTensor* planned) {
      matches |= position++ == index && planned == tensor;
    };
    for (const Argument& argument : executor->arguments) {
      if (const auto* single = std::get_if<const aclTensor*>(&argument.value)) count(*single);
      if (const auto* list = std::get_if<const aclTensorList*>(&argument.value); list && *list) {
        for (const auto& element : (*list)->values) count(element.get());
      }
    }
    if (!matches) fail(ACLNN_ERR_PARAM_INVALID, "this is not tensor ", index, " of the executor");
    tensor->storage = storage;
  });
}
