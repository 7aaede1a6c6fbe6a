// The emulated chips, and the one that each thread is using.
#pragma once

#include <cstdint>

namespace ascend::host {

bool is_950();
int32_t device_count();

// A thread that has set no device uses device 0, which torch_npu configures as CANN's default.
int32_t current_device();

}  // namespace ascend::host
