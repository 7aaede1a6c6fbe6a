// Events: places in a stream's work, for which the host and other streams can wait.
#include "host/runtime/devices.h"
#include "host/runtime/faults.h"
#include "host/runtime/handles.h"
#include "host/runtime/streams.h"
#include "host/runtime/watchers.h"

using namespace ascend::host;

namespace {

// One recording of an event. Whoever waits for it is not affected by the next.
struct Mark {
  std::shared_ptr<Backlog> backlog;
  Backlog::Ticket ticket = 0;
  // Set once the mark is reached.
  Clock::time_point time = {};
};

// Never destroyed: torch_npu destroys events from its own static destructors.
// An event that has not been recorded has no mark.
auto& events = *new Handles<std::shared_ptr<const Mark>>("event");

bool is_pending(const std::shared_ptr<const Mark>& mark) {
  return mark && !mark->backlog->is_done(mark->ticket);
}

void record(aclrtEvent event, aclrtStream stream) {
  const auto mark = std::make_shared<Mark>(Mark{backlog_of(stream)});
  const auto reach = [mark] { mark->time = Clock::now(); };
  if (mark->backlog->is_empty()) {
    reach();
  } else {
    mark->ticket = mark->backlog->add({reach});
  }
  events.set(event, mark);
  tell(&OrderWatcher::event_recorded, event, *mark->backlog);
}

void make_stream_wait(aclrtStream stream, aclrtEvent event) {
  const auto backlog = backlog_of(stream);
  const auto mark = events.get(event);
  tell(&OrderWatcher::stream_waits, *backlog, event);
  if (is_pending(mark)) backlog->add({[mark] { mark->backlog->block_until(mark->ticket); }});
}

void synchronize(aclrtEvent event) {
  const auto mark = events.get(event);
  if (mark) mark->backlog->wait_for(mark->ticket);
  tell(&OrderWatcher::host_waited_for_event, event);
  raise_late_fault(mark ? mark->backlog->device() : current_device());
}

bool query(aclrtEvent event) {
  if (is_pending(events.get(event))) return false;
  tell(&OrderWatcher::event_polled, event);
  return true;
}

Clock::time_point time_of(aclrtEvent event) {
  const auto mark = events.get(event);
  if (!mark) fail(ACL_ERROR_RT_PARAM_INVALID, "the event has not been recorded");
  if (is_pending(mark)) fail(ACL_ERROR_RT_PARAM_INVALID, "the stream has not reached the event");
  return mark->time;
}

}  // namespace

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) {
  return guarded(__func__, [&] { events.create(result(event), nullptr); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return aclrtCreateEventWithFlag(event, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return guarded(__func__, [&] {
    events.destroy(event);
    tell(&OrderWatcher::event_cleared, event);
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return guarded(__func__, [&] { record(event, stream); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    events.set(event, nullptr);
    tell(&OrderWatcher::event_cleared, event);
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return guarded(__func__, [&] { make_stream_wait(stream, event); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return guarded(__func__, [&] { synchronize(event); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return guarded(__func__, [&] {
    result(status) =
        query(event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return guarded(__func__, [&] {
    const bool is_awaited = is_pending(events.get(event));
    result(status) = is_awaited ? ACL_EVENT_WAIT_STATUS_NOT_READY : ACL_EVENT_WAIT_STATUS_COMPLETE;
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  return guarded(__func__, [&] {
    result(microseconds) = time_of(event).time_since_epoch() / std::chrono::microseconds(1);
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return guarded(__func__, [&] {
    const auto elapsed = time_of(end) - time_of(start);
    result(milliseconds) = std::chrono::duration<float, std::milli>(elapsed).count();
  });
}
