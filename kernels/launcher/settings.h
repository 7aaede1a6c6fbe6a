// The user's settings, which torch_npu passes on to CANN only at launches of its own.
#pragma once

#include "launcher/imports.h"

namespace ascend::launcher {

// 0 unless torch.use_deterministic_algorithms is on; then torch_npu's level, which is 1 or more.
int64_t deterministic_level();
// Before phase 1, where CANN picks its algorithm. `device` is current.
void pass_on_determinism(int32_t device);

// Whether any stream has been given a share of the cores.
bool cores_are_limited();
// CANN plans and runs with the limits of the stream that the thread named last.
// The second runs in torch_npu's queue, without the GIL.
void limit_cores_for_phase_one(int32_t device);
aclError limit_cores_for_phase_two(aclrtStream stream);

// An executor that is to be repeated must bypass it: see Note [CANN's executor cache].
enum class ExecutorCache { kUsed, kBypassed };

// For the length of phase 1. It also clears the key that a torch_npu call leaves on the thread when
// it fails: our executor would be filed under that key, and then run in that call's place.
class CacheKeyScope {
 public:
  explicit CacheKeyScope(ExecutorCache cache);
  CacheKeyScope(const CacheKeyScope&) = delete;
  ~CacheKeyScope();

 private:
  bool is_bypassing_ = false;
};

// Before an aclop launch: precision, jit_compile, the cache folder, and determinism.
void pass_on_compile_options(int32_t device);

}  // namespace ascend::launcher
