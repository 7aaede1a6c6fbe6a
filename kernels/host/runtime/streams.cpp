#include "host/runtime/streams.h"

#include <chrono>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/faults.h"

namespace ascend::host {
namespace {

// Handles are serial numbers, so a stale one is never mistaken for a new object.
template <class State>
class Handles {
 public:
  explicit Handles(const char* kind) : kind_(kind) {}

  void create(void*& handle, State state) {
    std::lock_guard lock(mutex_);
    handle = reinterpret_cast<void*>(++last_);
    live_[handle] = state;
  }

  State get(void* handle) {
    std::lock_guard lock(mutex_);
    return find(handle)->second;
  }

  void set(void* handle, State state) {
    std::lock_guard lock(mutex_);
    find(handle)->second = state;
  }

  void destroy(void* handle) {
    std::lock_guard lock(mutex_);
    live_.erase(find(handle));
  }

 private:
  auto find(void* handle) {
    const auto found = live_.find(handle);
    if (found == live_.end()) fail(ACL_ERROR_RT_PARAM_INVALID, handle, " is not a live ", kind_);
    return found;
  }

  const char* kind_;
  std::mutex mutex_;
  uintptr_t last_ = 0;
  std::unordered_map<void*, State> live_;
};

using Clock = std::chrono::steady_clock;

// Never destroyed: torch_npu destroys streams and events from its own static destructors.
auto& streams = *new Handles<int32_t>("stream");
auto& events = *new Handles<std::optional<Clock::time_point>>("event");

}  // namespace

int32_t device_of(aclrtStream stream) { return stream ? streams.get(stream) : current_device(); }

void wait_for(aclrtStream stream) { raise_late_fault(device_of(stream)); }

}  // namespace ascend::host

using namespace ascend::host;

aclError aclrtCreateStream(aclrtStream* stream) {
  return guarded(__func__, [&] { streams.create(result(stream), current_device()); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return guarded(__func__, [&] { streams.destroy(stream); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return guarded(__func__, [&] { wait_for(stream); });
}

aclError aclrtSynchronizeDevice() {
  return guarded(__func__, [&] { raise_late_fault(current_device()); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return guarded(__func__, [&] {
    device_of(stream);
    result(status) = ACL_STREAM_STATUS_COMPLETE;
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return guarded(__func__, [&] {
    device_of(stream);
    events.get(event);
  });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) {
  return guarded(__func__, [&] { events.create(result(event), std::nullopt); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return aclrtCreateEventWithFlag(event, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return guarded(__func__, [&] { events.destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    events.set(event, Clock::now());
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    events.set(event, std::nullopt);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return guarded(__func__, [&] {
    events.get(event);
    raise_late_fault(current_device());
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return guarded(__func__, [&] {
    events.get(event);
    result(status) = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return guarded(__func__, [&] {
    events.get(event);
    result(status) = ACL_EVENT_WAIT_STATUS_COMPLETE;
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  return guarded(__func__, [&] {
    const auto time = events.get(event);
    if (!time) fail(ACL_ERROR_RT_PARAM_INVALID, "the event has not been recorded");
    result(microseconds) = time->time_since_epoch() / std::chrono::microseconds(1);
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return guarded(__func__, [&] {
    const auto from = events.get(start);
    const auto to = events.get(end);
    if (!from || !to) fail(ACL_ERROR_RT_PARAM_INVALID, "an event has not been recorded");
    result(milliseconds) = std::chrono::duration<float, std::milli>(*to - *from).count();
  });
}
