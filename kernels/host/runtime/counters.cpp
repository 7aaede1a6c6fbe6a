#include "host/runtime/counters.h"

#include <mutex>
#include <utility>

namespace ascend::host {
namespace {

std::mutex mutex;
// Never destroyed: another thread may still launch while the process exits.
Totals& totals = *new Totals;

}  // namespace

void count_kernel(std::string_view name, std::chrono::duration<double> time) {
  std::lock_guard lock(mutex);
  auto found = totals.kernels.find(name);
  if (found == totals.kernels.end()) found = totals.kernels.emplace(name, KernelTotal{}).first;
  ++found->second.count;
  found->second.time += time;
}

void count_copy(bool from_device, bool to_device, uint64_t bytes) {
  if (!from_device && !to_device) return;
  std::lock_guard lock(mutex);
  CopyTotal& total = !from_device ? totals.host_to_device
                     : !to_device ? totals.device_to_host
                                  : totals.device_to_device;
  ++total.count;
  total.bytes += bytes;
}

Totals take_totals() {
  std::lock_guard lock(mutex);
  return std::exchange(totals, {});
}

}  // namespace ascend::host
