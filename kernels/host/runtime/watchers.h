// What may be attached to the runtime: by `torch-ascend-ops run` before the device is first used,
// and by the profiler at any time.
#pragma once

#include <atomic>

#include "host/runtime/launch.h"

namespace ascend::host {

class Backlog;

// Told of all that orders work, as the caller asks for it. A stream is known by its backlog.
class OrderWatcher {
 public:
  // `stream` is NULL for a blocking copy or memset.
  virtual void launched(const Backlog* stream, const Launch& launch) = 0;
  virtual void event_recorded(aclrtEvent event, const Backlog& stream) = 0;
  virtual void event_cleared(aclrtEvent event) = 0;
  virtual void stream_waits(const Backlog& stream, aclrtEvent event) = 0;
  virtual void host_waited_for_event(aclrtEvent event) = 0;
  virtual void host_waited_for_stream(const Backlog& stream) = 0;
  virtual void host_waited_for_device(int32_t device) = 0;
  // A query has found the event complete.
  virtual void event_polled(aclrtEvent event) = 0;

 protected:
  ~OrderWatcher() = default;
};

// Takes the device's place, in a dry run.
class StandIn {
 public:
  virtual void instead_of(const Launch& launch) = 0;
  // The call then succeeds, with nothing launched.
  virtual void instead_of_missing_kernel(std::string_view name) = 0;

 protected:
  ~StandIn() = default;
};

class Timekeeper {
 public:
  // Makes the launch note when it runs. `stream` is NULL for a blocking copy or memset.
  virtual void time(Launch& launch, const Backlog* stream, int32_t device) = 0;

 protected:
  ~Timekeeper() = default;
};

extern std::atomic<Timekeeper*> timekeeper;
extern std::atomic<OrderWatcher*> order_watcher;
extern std::atomic<StandIn*> stand_in;

template <class Method, class... Arguments>
void tell(Method method, const Arguments&... arguments) {
  if (OrderWatcher* watcher = order_watcher) (watcher->*method)(arguments...);
}

}  // namespace ascend::host
