// The two-phase protocol, written once. A kernel supplies its checks and its work.
#pragma once

#include <utility>

#include "host/aclnn/call.h"

namespace ascend::host {

// Phase 1.
aclnnStatus make_executor(const char* name, const CArgument* arguments, size_t count,
                          Prepare prepare, uint64_t* workspace_size, aclOpExecutor** executor);

template <class... Parameters, class Kernel, size_t... kIndex>
Work call_with_arguments(const Kernel& kernel, const Call& call, std::index_sequence<kIndex...>) {
  return kernel(call.arguments[kIndex].as<Parameters>()...);
}

// Phase 1 of a C++ kernel. `kernel` takes the executor's own copies of `arguments`, and does what a
// Prepare does.
template <class Kernel, class... Parameters>
aclnnStatus plan(const char* name, Kernel kernel, uint64_t* workspace_size,
                 aclOpExecutor** executor, Parameters... arguments) {
  const CArgument given[] = {arguments...};
  const auto prepare = [kernel](const Call& call) {
    return call_with_arguments<Parameters...>(kernel, call,
                                              std::index_sequence_for<Parameters...>{});
  };
  return make_executor(name, given, std::size(given), prepare, workspace_size, executor);
}

// The number of executors that exist, by which tests find leaks.
int64_t live_executors();

}  // namespace ascend::host
