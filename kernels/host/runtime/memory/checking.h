// TORCH_ASCEND_OPS_CHECK=1 makes two mistakes show that ordinary pages would forgive and a card
// would not: touching device memory from the host, and counting on new memory being zero.
#pragma once

#include "host/runtime/memory/blocks.h"

namespace ascend::host {

// When checking, device memory is accessible only while one of these exists, on any thread.
class DeviceAccess {
 public:
  DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  ~DeviceAccess();
};

// Registers fresh pages. When checking, a device's are first filled with 0xff: NaN, or -1.
void add_fresh_block(void* start, const Block& block);

}  // namespace ascend::host
