#include "host/runtime/counters.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace ascend::host {
namespace {

std::mutex mutex;
// Never destroyed: another thread may still launch while the process exits.
Totals& totals = *new Totals;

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

void count_collective(const Launch& launch) {
  std::lock_guard lock(mutex);
  CopyTotal& total = totals.collectives[std::string(launch.name)];
  ++total.count;
  total.bytes += larger_side(launch);
}

}  // namespace

size_t larger_side(const Launch& launch) {
  size_t read = 0, written = 0;
  for (const Region& region : launch.regions) (region.is_written ? written : read) += region.size;
  return std::max(read, written);
}

void count(const Launch& launch, std::chrono::duration<double> time) {
  if (launch.kind == Launch::kKernel) count_kernel(launch.name, time);
  if (launch.kind == Launch::kCollective) count_collective(launch);
  if (launch.kind == Launch::kCopy) {
    const Region &to = launch.regions[0], &from = launch.regions[1];
    count_copy(from.is_on_device, to.is_on_device, to.size);
  }
}

Totals take_totals() {
  std::lock_guard lock(mutex);
  return std::exchange(totals, {});
}

}  // namespace ascend::host
