// Both phases of a kernel whose prototype is known only at run time. CANN has no such functions;
// torch_ascend_ops/host/dispatch/user_kernels.py makes users' Python kernels out of them.
#include "host/aclnn/executor.h"

namespace ascend::host {

extern "C" aclnnStatus ascendHostPlan(const char* name, const CArgument* given, size_t count,
                                      uint64_t* workspace_size, aclOpExecutor** executor) {
  return make_executor(name, given, count, {}, workspace_size, executor);
}

extern "C" aclnnStatus ascendHostExecute(const char* name, void* workspace, uint64_t size,
                                         aclOpExecutor* executor, aclrtStream stream) {
  return execute(name, workspace, size, executor, stream);
}

}  // namespace ascend::host
