#include "host/observers/dry_run.h"

#include <algorithm>
#include <cstring>

#include "host/aclnn/call.h"

namespace ascend::host {
namespace {

constexpr size_t kLargestKept = 256 << 10, kMostKept = 64 << 20;

const char* start_of(const Region& region) { return static_cast<const char*>(region.start); }

}  // namespace

void DryRun::forget(const Region& on_device) {
  if (on_device.size == 0) return;
  std::lock_guard lock(mutex_);
  auto next = kept_.lower_bound(start_of(on_device) + on_device.size);
  while (next != kept_.begin()) {
    const auto& [start, bytes] = *--next;
    if (start + bytes.size() <= start_of(on_device)) break;
    kept_bytes_ -= bytes.size();
    next = kept_.erase(next);
  }
}

void DryRun::keep(const Region& to, const Region& from) {
  if (to.size > kLargestKept) return;
  std::lock_guard lock(mutex_);
  if (kept_bytes_ > kMostKept) kept_.clear(), kept_bytes_ = 0;
  kept_.emplace(start_of(to), std::string(start_of(from), from.size));
  kept_bytes_ += from.size;
}

bool DryRun::recall(const Region& to, const Region& from) {
  auto* target = const_cast<char*>(start_of(to));
  std::lock_guard lock(mutex_);
  if (auto next = kept_.upper_bound(start_of(from)); next != kept_.begin()) {
    const auto& [start, bytes] = *--next;
    const size_t offset = start_of(from) - start;
    if (offset + from.size <= bytes.size()) return bytes.copy(target, from.size, offset);
  }
  std::memset(target, 0, to.size);
  return false;
}

void DryRun::launched(Launch& launch, const Backlog*, int32_t) {
  const Regions& regions = launch.regions;
  const auto is_on_device = [](const Region& region) { return region.is_on_device; };
  if (!launch.call && launch.kind != Launch::kCollective &&
      std::none_of(regions.begin(), regions.end(), is_on_device)) {
    return launch.run();
  }
  // Every rank is taken to hold what this one holds.
  if (launch.name == "HcclBroadcast") return;
  for (const Region& region : regions) {
    if (region.is_written && region.is_on_device) forget(region);
  }
  if (launch.kind == Launch::kCopy) {
    const Region &to = regions[0], &from = regions[1];
    if (!from.is_on_device) keep(to, from);
    if (!to.is_on_device) report_(recall(to, from) ? Gap::kKeptValue : Gap::kValue, launch.name);
  }
  // Its outputs stay as the caller made them, with room for the largest result.
  if (launch.call && static_cast<const CheckedCall&>(*launch.call).work.resizes) {
    report_(Gap::kShape, launch.name);
  }
}

}  // namespace ascend::host
