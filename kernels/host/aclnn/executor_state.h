// What lies behind aclOpExecutor.
#pragma once

#include "host/aclnn/call.h"

struct aclOpExecutor {
  aclOpExecutor();
  aclOpExecutor(const aclOpExecutor&) = delete;
  ~aclOpExecutor();

  // Shared with the launches that have been made of it.
  std::shared_ptr<ascend::host::CheckedCall> call;
  ascend::host::Prepare prepare;
  // The caller's descriptor for each of the call's tensors, in order.
  ascend::SmallVector<aclTensor*, 8> given;
  // See Note [CANN's executor cache]. 0 if the cache was bypassed.
  uint64_t cache_key = 0;
  bool came_from_cache = false;
  bool repeats = false;
  bool has_launched = false;
};
