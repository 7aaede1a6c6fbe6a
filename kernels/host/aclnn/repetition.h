// CANN's two ways to skip phase 1: its own cache, and executors that the caller keeps.
//
// Note [CANN's executor cache]
// Once a call has run, CANN answers the next phase 1 of the same signature with a wrapper round
// what it cached, and aclSetAclOpExecutorRepeatable refuses such a wrapper. Between
// InitPTACacheThreadLocal and UnInitPTACacheThreadLocal, CANN uses the thread's key in place of
// the signature, and caches nothing if no key was set. The host runtime keeps no work in its cache:
// it remembers only enough to refuse where CANN does.
//
// Note [Tensor indices]
// CANN's built-in operators ignore aclSetTensorAddr's index, and move the tensor that they are
// given. Those built from Ascend C go by the index alone. They count their own inputs and outputs,
// among which may be an array, and refuse an index that is absent or out of range with one status.
#pragma once

#include <string>

#include "ascend_host/aclnn.h"

namespace ascend::host {

void look_up_in_cache(aclOpExecutor& executor, const std::string& signature);
void add_to_cache(const aclOpExecutor& executor);

}  // namespace ascend::host
