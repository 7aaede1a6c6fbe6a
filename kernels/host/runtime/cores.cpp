// Devices' and streams' shares of the cores. They are remembered and reported, and slow nothing
// down.
#include <map>
#include <mutex>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

namespace {

using Limits = std::map<aclrtDevResLimitType, uint32_t>;

std::mutex mutex;
// Never destroyed: another thread may still launch while the process exits.
auto& device_limits = *new std::map<int32_t, Limits>;
auto& stream_limits = *new std::map<aclrtStream, Limits>;
thread_local aclrtStream thread_stream = nullptr;

uint32_t all_cores(int32_t device, aclrtDevResLimitType type) {
  if (type != ACL_RT_DEV_RES_CUBE_CORE && type != ACL_RT_DEV_RES_VECTOR_CORE) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "unknown kind of core ", type);
  }
  int64_t count = 0;
  aclGetDeviceCapability(existing_device(device),
                         type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEVICE_INFO_AI_CORE_NUM
                                                          : ACL_DEVICE_INFO_VECTOR_CORE_NUM,
                         &count);
  return count;
}

void check_share(int32_t device, aclrtDevResLimitType type, uint32_t count) {
  if (const uint32_t most = all_cores(device, type); count > most) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the device has only ", most, " such cores");
  }
}

uint32_t limit_or(const Limits& limits, aclrtDevResLimitType type, uint32_t otherwise) {
  const auto found = limits.find(type);
  return found == limits.end() ? otherwise : found->second;
}

uint32_t device_share(int32_t device, aclrtDevResLimitType type) {
  const uint32_t most = all_cores(device, type);
  std::lock_guard lock(mutex);
  return limit_or(device_limits[device], type, most);
}

}  // namespace

aclError aclrtSetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t count) {
  return guarded(__func__, [&] {
    check_share(device, type, count);
    std::lock_guard lock(mutex);
    device_limits[device][type] = count;
  });
}

aclError aclrtResetDeviceResLimit(int32_t device) {
  return guarded(__func__, [&] {
    std::lock_guard lock(mutex);
    device_limits.erase(existing_device(device));
  });
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* count) {
  return guarded(__func__, [&] { result(count) = device_share(device, type); });
}

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t count) {
  return guarded(__func__, [&] {
    check_share(device_of(stream), type, count);
    std::lock_guard lock(mutex);
    stream_limits[stream][type] = count;
  });
}

aclError aclrtResetStreamResLimit(aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    std::lock_guard lock(mutex);
    stream_limits.erase(stream);
  });
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* count) {
  return guarded(__func__, [&] {
    const uint32_t inherited = device_share(device_of(stream), type);
    std::lock_guard lock(mutex);
    result(count) = limit_or(stream_limits[stream], type, inherited);
  });
}

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    thread_stream = stream;
  });
}

aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    if (thread_stream == stream) thread_stream = nullptr;
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* count) {
  return aclrtGetStreamResLimit(thread_stream, type, count);
}
