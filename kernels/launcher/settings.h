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

// A torch_npu call that fails in phase 1 leaves its key for CANN's executor cache on the thread.
// Our executor would be filed under it, and then run in that call's place.
void forget_cache_key();

// Before an aclop launch: precision, jit_compile, the cache folder, and determinism.
void pass_on_compile_options(int32_t device);

}  // namespace ascend::launcher
