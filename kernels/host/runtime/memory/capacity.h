// How much memory each device has, and how much of it is taken.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend::host {

size_t device_capacity();
size_t bytes_in_use(int32_t device);

// Fails with CANN's out-of-memory status if the device has no room.
void claim_bytes(int32_t device, size_t size);
void return_bytes(int32_t device, size_t size);

}  // namespace ascend::host
