// Running totals of kernels and copies. Their size does not grow with the length of a run.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace ascend::host {

struct KernelTotal {
  uint64_t count = 0;
  std::chrono::duration<double> time{};
};

struct CopyTotal {
  uint64_t count = 0;
  uint64_t bytes = 0;
};

struct Totals {
  std::map<std::string, KernelTotal, std::less<>> kernels;
  CopyTotal host_to_device, device_to_host, device_to_device;
};

void count_kernel(std::string_view name, std::chrono::duration<double> time);
void count_copy(bool from_device, bool to_device, uint64_t bytes);

// Returns the totals since the last call.
Totals take_totals();

template <class Kernel>
void run_counted(std::string_view name, const Kernel& kernel) {
  const auto start = std::chrono::steady_clock::now();
  kernel();
  count_kernel(name, std::chrono::steady_clock::now() - start);
}

}  // namespace ascend::host
