#include "host/runtime/visible_devices.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"

namespace ascend::host {
namespace {

int32_t number(const char* variable, int32_t otherwise) {
  return std::atoi(setting(variable, std::to_string(otherwise).c_str()).c_str());
}

// Under a launcher such as torchrun, each process of this machine expects a device of its own.
int32_t devices_for_local_ranks() {
  const int32_t last = std::max(number("LOCAL_WORLD_SIZE", 1) - 1, number("LOCAL_RANK", 0));
  return std::clamp(last, 0, kMaxDevices - 1) + 1;
}

// As for CANN, the list ends before its first entry that is not the number of a device. CANN also
// refuses one that does not ascend, which is a finding here: see host/startup/start_check.py.
std::vector<int32_t> named_in(const char* list, uint32_t installed) {
  std::vector<int32_t> devices;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, ',') && devices.size() < kMaxDevices;) {
    uint32_t device;
    const char* end = entry.data() + entry.size();
    const auto [last, error] = std::from_chars(entry.data(), end, device);
    if (error != std::errc() || last != end || device >= installed) break;
    if (std::count(devices.begin(), devices.end(), device) == 0) devices.push_back(device);
  }
  return devices;
}

}  // namespace

std::vector<int32_t> visible_devices() {
  const char* list = std::getenv("ASCEND_RT_VISIBLE_DEVICES");
  if (list && setting("TORCH_ASCEND_OPS_DEVICES", "").empty()) return named_in(list, INT32_MAX);
  const int32_t installed = number("TORCH_ASCEND_OPS_DEVICES", devices_for_local_ranks());
  if (installed < 1 || installed > kMaxDevices) {
    fail(ACL_ERROR_INVALID_PARAM, "TORCH_ASCEND_OPS_DEVICES must be 1 to ", kMaxDevices);
  }
  if (list) return named_in(list, installed);
  std::vector<int32_t> devices(installed);
  std::iota(devices.begin(), devices.end(), 0);
  return devices;
}

}  // namespace ascend::host
