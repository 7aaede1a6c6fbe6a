#include "launcher/aclnn_kernel.h"

#include <thread>

#include "launcher/descriptors.h"

namespace ascend::launcher {

// One call, from phase 1 to phase 2, which may run later on torch_npu's queue thread.
struct AclnnKernel::Launch {
  ~Launch() {
    if (executor) imports().aclDestroyAclOpExecutor(executor);
  }

  int run() {
    // Phase 2 frees the executor, even if it fails.
    const int status =
        phase_two(workspace, workspace_size, std::exchange(executor, nullptr), stream);
    // Now, since the queue may keep this object long after it has run.
    descriptors = {};
    if (std::this_thread::get_id() != caller) return status;
    // The caller raises this itself, more plainly than torch_npu would.
    inline_status = status;
    return ACLNN_SUCCESS;
  }

  Descriptors descriptors;
  PhaseTwo* phase_two = nullptr;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  uint64_t workspace_size = 0;
  aclrtStream stream = nullptr;
  const std::thread::id caller = std::this_thread::get_id();
  int inline_status = ACLNN_SUCCESS;
};

AclnnKernel::AclnnKernel(Prototype prototype) : prototype_(std::move(prototype)) {
  if (prototype_.parameters.size() + 2 > CallFrame::kMaxArguments) {
    throw py::value_error(prototype_.name + " has too many parameters");
  }
}

void AclnnKernel::find_symbols() {
  const std::string& name = prototype_.name;
  phase_two_ = imports().find<PhaseTwo>("cann_symbol", name.c_str());
  phase_one_ = imports().find<void>("cann_symbol", (name + "GetWorkspaceSize").c_str());
}

void AclnnKernel::launch(const py::tuple& arguments) {
  if (!phase_one_) find_symbols();
  const LaunchScope scope;
  const auto launch = std::make_shared<Launch>();
  CallFrame frame;
  DeviceScope device;
  prototype_.for_each(arguments, [&](const Parameter& parameter, py::handle argument) {
    launch->descriptors.marshal(parameter.type, argument, frame, device);
  });
  launch->stream = stream_from(imports().current_stream, device.enter());
  launch->phase_two = phase_two_;

  aclOpExecutor* executor = nullptr;
  frame.push_pointer(&launch->workspace_size);
  frame.push_pointer(&executor);
  if (const int status = frame.call(phase_one_)) {
    throw std::runtime_error(describe_failure(prototype_.name, status));
  }
  launch->executor = executor;

  // The allocator reuses memory in stream order, so this may be freed once the launch is queued.
  py::object workspace;
  if (launch->workspace_size > 0) {
    workspace = imports().allocate_workspace(launch->workspace_size);
    launch->workspace = TensorView(workspace).data();
  }
  {
    // torch_npu calls into Python when it reports a failure, and assumes that it must take the GIL.
    py::gil_scoped_release released;
    imports().submit(
        prototype_.name, [launch] { return launch->run(); }, /*sync=*/false);
  }
  if (launch->inline_status != ACLNN_SUCCESS) {
    throw std::runtime_error(describe_failure(prototype_.name, launch->inline_status));
  }
  scope.report(prototype_.name, arguments);
}

}  // namespace ascend::launcher
