// Note [Dry runs]
// In a dry run no launch runs, so device pages are never touched and take no RAM. What the host
// reads back is zeros, with one exception. torch itself sends small tables through the device, as
// DistributedDataParallel does with the order of its buckets, and cannot go on without them. So a
// small copy to the device is kept aside, until something may have changed those bytes.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "host/runtime/observer.h"

namespace ascend::host {

class DryRun final : public Observer {
 public:
  // What a dry run cannot give the script.
  enum class Gap { kKernel, kShape, kValue, kKeptValue };
  using Report = std::function<void(Gap, std::string_view name)>;

  explicit DryRun(Report report) : report_(std::move(report)) {}

  bool takes_devices_place() const override { return true; }
  void launched(Launch& launch, const Backlog*, int32_t) override;
  void kernel_missing(std::string_view name) override { report_(Gap::kKernel, name); }

 private:
  void forget(const Region& on_device);
  void keep(const Region& to, const Region& from);
  bool recall(const Region& to, const Region& from);

  const Report report_;
  std::mutex mutex_;
  // By device address. No two overlap.
  std::map<const char*, std::string> kept_;
  size_t kept_bytes_ = 0;
};

}  // namespace ascend::host
