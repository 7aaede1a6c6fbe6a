#include "host/runtime/utilization.h"

#include <algorithm>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/memory/capacity.h"

namespace ascend::host {
namespace {

// Since the device was last asked.
struct Period {
  std::atomic<Clock::time_point> start{Clock::now()};
  std::atomic<Clock::rep> busy{0};
} periods[kMaxDevices];

int32_t take_busy_percent(Period& period) {
  const auto now = Clock::now();
  const auto length = (now - period.start.exchange(now)).count();
  // Kernels on several threads may overlap.
  return std::min(100.0, 100.0 * period.busy.exchange(0) / std::max<Clock::rep>(length, 1));
}

}  // namespace

void add_busy_time(Clock::duration time) { periods[current_device()].busy += time.count(); }

}  // namespace ascend::host

using namespace ascend::host;

aclError aclrtGetDeviceUtilizationRate(int32_t device, aclrtUtilizationInfo* given) {
  return guarded(__func__, [&] {
    aclrtUtilizationInfo& info = result(given);
    info.cubeUtilization = take_busy_percent(periods[existing_device(device)]);
    info.vectorUtilization = info.cubeUtilization;
    info.aicpuUtilization = 0;
    info.memoryUtilization = 100 * bytes_in_use(device) / device_capacity();
  });
}
