#include "host/runtime/graphs/gate.h"

#include "host/runtime/error.h"
#include "host/runtime/streams/faults.h"
#include "host/runtime/streams/streams.h"

namespace ascend::host {

void Gate::set_open(aclrtStream stream, bool is_open) {
  backlog_of(stream)->in_turn([self = shared_from_this(), is_open] {
    std::lock_guard lock(self->mutex_);
    self->is_open_ = is_open;
    self->has_opened_.notify_all();
  });
}

void Gate::hold_back(aclrtStream stream) {
  const auto backlog = backlog_of(stream);
  if (std::lock_guard lock(mutex_); is_open_ && backlog->is_empty()) return;
  backlog->add({[self = shared_from_this()] {
    keep_late_fault(guarded("aclrtStreamWaitEvent", [&] { self->pass(); }));
  }});
}

void Gate::pass() {
  std::unique_lock lock(mutex_);
  if (!has_opened_.wait_for(lock, kPatience, [&] { return is_open_; })) give_up();
}

void Gate::give_up() {
  fail(ACL_ERROR_RT_WAIT_TIMEOUT, "a graph waited ", kPatience.count(),
       " s for an external event. Record the event, or update the graph, once for each replay");
}

}  // namespace ascend::host
