#include "host/runtime/launch.h"

#include "ascend_host/aclnn.h"
#include "host/runtime/checking.h"
#include "host/runtime/counters.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/memory.h"
#include "host/runtime/streams.h"

namespace ascend::host {
namespace {

void check_kernel_can_run(const Launch& launch, int32_t device) {
  if (device != current_device()) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to device ", device,
         ", but the current device is ", current_device());
  }
  for (const Region& region : launch.regions) {
    if (region.size == 0 || !region.is_on_device) continue;
    const auto owner = device_holding(region.start, region.size);
    if (!owner || !can_reach(device, *owner)) {
      fail(ACLNN_ERR_RUNTIME_ERROR, "a tensor or the workspace (", region.size, " bytes at ",
           region.start, ") is not inside a live allocation of device ", device);
    }
  }
}

}  // namespace

void submit(OptionalStream stream, Launch launch) {
  const int32_t device = device_of(stream.value_or(nullptr));
  if (launch.kind == Launch::kKernel) check_kernel_can_run(launch, device);
  const DeviceAccess access;
  const auto start = std::chrono::steady_clock::now();
  launch.run();
  count(launch, std::chrono::steady_clock::now() - start);
}

}  // namespace ascend::host
