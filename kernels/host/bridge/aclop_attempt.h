#pragma once

namespace ascend::bridge {

// Has torch_npu try an aclop operator that does not exist, on any SoC, and ignores the failure.
// The caller must not hold the GIL.
void attempt_aclop();

}  // namespace ascend::bridge
