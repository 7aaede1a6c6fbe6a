// The one place that converts to and from private formats: see Note [Private formats].
#pragma once

#include "host/aclnn/call.h"

namespace ascend::host {

// The call as its kernel sees it. A tiled tensor keeps its address, so the result serves only
// checks.
Call without_tiles(const Call& call);

// Runs `kernel` on plain copies of the tiled tensors, and writes its results back in tiles.
void run_staged(const Call& call, const std::function<void(const Call&)>& kernel);

}  // namespace ascend::host
