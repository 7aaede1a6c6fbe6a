// Device memory: ordinary pages, and the checked copies between them and the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace ascend::host {

// The device whose live allocation holds all of [pointer, pointer + size), if there is one.
std::optional<int32_t> device_holding(const void* pointer, size_t size);

}  // namespace ascend::host
