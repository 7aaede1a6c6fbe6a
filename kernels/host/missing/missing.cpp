// Every aclnn operator that torch_npu names, as a function that fails with its name.
//
// This is built as libaclnn_ops_infer.so, which torch_npu searches after libopapi.so, so a real
// kernel always wins. Without it, a missing kernel would send torch_npu down its aclop path, and
// the error would name an operator that the user cannot look up.
#include "host/runtime/error.h"
#include "host/runtime/faults.h"
#include "host/runtime/watchers.h"

namespace {

// ACLNN_ERR_INNER_FIND_KERNEL_ERROR. Its header declares one of these names with its real
// prototype.
constexpr int kNoKernel = 561003;

__attribute__((noinline)) int missing(const char* name) {
  return ascend::host::launch_status(
      ascend::host::report(name, kNoKernel,
                           "the host runtime has no kernel for this operator. "
                           "docs/host-kernels.md in torch_ascend_ops shows how to add one"));
}

// The prototype is unknown, so in a dry run the caller keeps the workspace size and the executor
// that it began with: 0 and NULL.
__attribute__((noinline)) int phase_one(const char* name) {
  ascend::host::StandIn* dry = ascend::host::stand_in;
  if (!dry) return missing(name);
  return ascend::host::guarded(name, [&] { dry->instead_of_missing_kernel(name); });
}

__attribute__((noinline)) int phase_two(const char* name) {
  return ascend::host::stand_in ? 0 : missing(name);
}

}  // namespace

#define OPERATOR(name)                                                 \
  extern "C" int name##GetWorkspaceSize() { return phase_one(#name); } \
  extern "C" int name() { return phase_two(#name); }

#include "host/missing/operators.inc"
