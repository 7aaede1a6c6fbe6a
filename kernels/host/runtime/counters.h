// Running totals of kernels, copies and collectives. Their size does not grow with the length of a
// run.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "host/runtime/launch.h"

namespace ascend::host {

struct KernelTotal {
  uint64_t count = 0;
  std::chrono::duration<double> time{};
};

// Of copies, or of collectives.
struct CopyTotal {
  uint64_t count = 0;
  uint64_t bytes = 0;
};

struct Totals {
  std::map<std::string, KernelTotal, std::less<>> kernels;
  std::map<std::string, CopyTotal> collectives;
  CopyTotal host_to_device, device_to_host, device_to_device;
};

// The bytes that it reads or those that it writes, such as an all-gather's output.
size_t larger_side(const Launch& launch);

void count(const Launch& launch, std::chrono::duration<double> time);

// Returns the totals since the last call.
Totals take_totals();

}  // namespace ascend::host
