// Every aclnn operator that torch_npu names, as a function that fails with its name.
//
// This is built as libaclnn_ops_infer.so, which torch_npu searches after libopapi.so, so a real
// kernel always wins. Without it, a missing kernel would send torch_npu down its aclop path, and
// the error would name an operator that the user cannot look up.
#include "host/runtime/error.h"
#include "host/runtime/faults.h"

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

}  // namespace

#define OPERATOR(name)                                               \
  extern "C" int name##GetWorkspaceSize() { return missing(#name); } \
  extern "C" int name() { return missing(#name); }

#include "host/missing/operators.inc"
