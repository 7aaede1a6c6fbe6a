#include "host/runtime/memory/capacity.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"

namespace ascend::host {
namespace {

constexpr size_t kCardBytes = size_t{64} << 30;
constexpr double kLeastBytes = 0x1p21, kMostBytes = 0x1p40;

std::atomic<size_t> used[kMaxDevices];

// More than this, and the system would kill the process before the device reported being full.
size_t machine_bytes() {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  size_t container_limit;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit) {
    bytes = std::min(bytes, container_limit);
  }
  return bytes;
}

// _torch_ascend_ops_boot/settings.py checks the same forms, for a message at `import torch`.
size_t parse_size(const std::string& text) {
  const std::map<std::string, double> units{
      {"", 1},      {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  std::istringstream words(text);
  words.imbue(std::locale::classic());
  double number = 0;
  std::string unit;
  words >> number;
  for (char letter; words >> letter;) unit += std::tolower(letter, std::locale::classic());
  const auto found = units.find(unit);
  const double bytes = found == units.end() ? 0 : number * found->second;
  if (bytes < kLeastBytes || bytes > kMostBytes) {
    fail(ACL_ERROR_INVALID_PARAM, "TORCH_ASCEND_OPS_MEMORY is '", text,
         "'; it must be a size from 2MiB to 1TiB");
  }
  return bytes;
}

}  // namespace

size_t device_capacity() {
  static const size_t capacity = [] {
    const std::string text = setting("TORCH_ASCEND_OPS_MEMORY", "");
    return text.empty() ? std::min(kCardBytes, machine_bytes()) : parse_size(text);
  }();
  return capacity;
}

size_t bytes_in_use(int32_t device) { return used[device]; }

void claim_bytes(int32_t device, size_t size) {
  size_t before = used[device];
  do {
    if (size > device_capacity() - before) {
      fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "device ", device, " has no room for ", size,
           " bytes. TORCH_ASCEND_OPS_MEMORY sets its size");
    }
  } while (!used[device].compare_exchange_weak(before, before + size));
}

void return_bytes(int32_t device, size_t size) { used[device] -= size; }

}  // namespace ascend::host
