// The two-phase protocol, written once. A kernel supplies its checks and its work.
#pragma once

#include <functional>
#include <string_view>

#include "host/aclnn/arguments.h"

namespace ascend::host {

struct Work {
  std::function<void(void* workspace)> run;
  uint64_t workspace_size = 0;
  // CANN refuses to repeat some plans, such as a copy onto its own address.
  bool repeatable = true;
};

// Phase 1. `name` must outlive the executor. `prepare` fails on a bad argument, or returns the
// work.
aclnnStatus plan(std::string_view name, std::initializer_list<Argument> arguments,
                 uint64_t* workspace_size, aclOpExecutor** executor,
                 const std::function<Work()>& prepare);

// Phase 1 of an operator whose kernel the embedder supplies.
aclnnStatus delegate(std::string_view name, Arguments arguments, uint64_t* workspace_size,
                     aclOpExecutor** executor);

// Phase 2.
aclnnStatus execute(std::string_view name, void* workspace, uint64_t workspace_size,
                    aclOpExecutor* executor, aclrtStream stream);

// Fails unless the stream belongs to the current device, and returns that device.
int32_t launch_device(aclrtStream stream);

// Fails unless the bytes lie in a live allocation of `device`, or of a peer that it may reach.
void check_on_device(const char* what, const void* pointer, size_t size, int32_t device);

// Fails on a descriptor that no kernel can read: a private format, an unknown dtype, a negative
// size.
void check_readable(const aclTensor& tensor);

// The number of executors that exist, by which tests find leaks.
int64_t live_executors();

}  // namespace ascend::host

#define ACLNN_PHASE_TWO(name)                                                          \
  extern "C" aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, \
                              aclrtStream stream) {                                    \
    return ascend::host::execute(#name, workspace, size, executor, stream);            \
  }
