// The emulated chips, and the one that each thread is using.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/generated/chips.h"

namespace ascend::host {

constexpr int32_t kMaxDevices = 16;

// An environment variable; an empty one counts as unset.
std::string setting(const char* variable, const char* otherwise);

Family chip_family();
inline bool is_950() { return chip_family() == Family::k950; }
int32_t device_count();

// Fails unless there is such a device.
int32_t existing_device(int64_t device);

// Whether a kernel on `device` may use the memory of `owner`: its own, or an enabled peer's.
bool can_reach(int32_t device, int32_t owner);

// A thread that has set no device uses device 0, which torch_npu configures as CANN's default.
int32_t current_device();
// Those that some thread has set, and none has reset.
std::vector<int32_t> active_devices();

}  // namespace ascend::host
