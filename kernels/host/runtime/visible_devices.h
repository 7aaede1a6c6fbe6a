// Which devices the machine has, and which of them the environment lets this process see.
#pragma once

#include <cstdint>
#include <vector>

namespace ascend::host {

// The machine's numbers for devices 0, 1, ... of this process, by the environment as it is now.
std::vector<int32_t> visible_devices();

}  // namespace ascend::host
