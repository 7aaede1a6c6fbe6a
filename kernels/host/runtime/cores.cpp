// Streams' shares of the cores. They are remembered and reported, and slow nothing down.
#include <map>
#include <mutex>

#include "host/runtime/error.h"
#include "host/runtime/streams.h"

using namespace ascend::host;

namespace {

std::mutex mutex;
// Never destroyed: another thread may still launch while the process exits.
auto& limits = *new std::map<aclrtStream, std::map<aclrtDevResLimitType, uint32_t>>;
thread_local aclrtStream thread_stream = nullptr;

uint32_t all_cores(aclrtStream stream, aclrtDevResLimitType type) {
  if (type != ACL_RT_DEV_RES_CUBE_CORE && type != ACL_RT_DEV_RES_VECTOR_CORE) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "unknown kind of core ", type);
  }
  int64_t count = 0;
  aclGetDeviceCapability(device_of(stream),
                         type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEVICE_INFO_AI_CORE_NUM
                                                          : ACL_DEVICE_INFO_VECTOR_CORE_NUM,
                         &count);
  return count;
}

}  // namespace

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t count) {
  return guarded(__func__, [&] {
    if (const uint32_t most = all_cores(stream, type); count > most) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "the device has only ", most, " such cores");
    }
    std::lock_guard lock(mutex);
    limits[stream][type] = count;
  });
}

aclError aclrtResetStreamResLimit(aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    std::lock_guard lock(mutex);
    limits.erase(stream);
  });
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* count) {
  return guarded(__func__, [&] {
    const uint32_t most = all_cores(stream, type);
    std::lock_guard lock(mutex);
    result(count) = limits[stream].try_emplace(type, most).first->second;
  });
}

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    thread_stream = stream;
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* count) {
  return aclrtGetStreamResLimit(thread_stream, type, count);
}
