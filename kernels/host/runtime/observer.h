// What may be attached to the runtime: by `torch-ascend-ops run` before the device is first used,
// and by the profiler at any time. Any number work together; kernels/host/observers has them.
#pragma once

#include <atomic>
#include <vector>

#include "host/runtime/launch.h"

namespace ascend::host {

class Backlog;

// Told of all work and all that orders it, as the caller asks for it. A stream is known by its
// backlog. An observer is never destroyed, since another thread may be telling it something.
class Observer {
 public:
  // It may wrap the launch's `run`. The stream is NULL for a blocking copy or memset.
  virtual void launched(Launch&, const Backlog* /*stream*/, int32_t /*device*/) {}
  virtual void event_recorded(aclrtEvent, const Backlog&) {}
  virtual void event_cleared(aclrtEvent) {}
  virtual void stream_waits(const Backlog&, aclrtEvent) {}
  virtual void host_waited_for_event(aclrtEvent) {}
  virtual void host_waited_for_stream(const Backlog&) {}
  virtual void host_waited_for_device(int32_t) {}
  // A query has found the event complete.
  virtual void event_polled(aclrtEvent) {}

  // If one takes the device's place, as a dry run does, then no launch runs, and a call of a
  // missing kernel succeeds.
  virtual bool takes_devices_place() const { return false; }
  virtual void kernel_missing(std::string_view /*name*/) {}

 protected:
  ~Observer() = default;
};

void attach(Observer& observer);
void detach(Observer& observer);

// NULL if there is none. A list never changes, so reading takes no lock.
extern std::atomic<const std::vector<Observer*>*> observers;
extern std::atomic<bool> is_device_replaced;

template <class Method, class... Arguments>
void tell(Method method, Arguments&&... arguments) {
  if (const auto* all = observers.load()) {
    for (Observer* observer : *all) (observer->*method)(arguments...);
  }
}

}  // namespace ascend::host
