#include "host/runtime/streams/shared_event.h"

#include <sys/mman.h>

#include <cstring>
#include <thread>

#include "host/runtime/error.h"
#include "host/runtime/streams/faults.h"

namespace ascend::host {
namespace {

constexpr uint64_t kMaxEvents = 1 << 16;
constexpr size_t kTableBytes = kMaxEvents * 2 * sizeof(uint64_t);
constexpr std::chrono::minutes kPatience{30};
constexpr std::chrono::microseconds kPause{200};

// torch_npu makes an event for each tensor that it sends, so all of them share one file.
struct Table {
  SharedPages pages{kTableBytes};
  void* start = pages.map();
  std::mutex mutex;
  uint64_t used = 0;
  // The oldest is taken first, since another process may still look at a newer one.
  std::deque<uint64_t> freed;
};

Table& own_table() {
  // Never destroyed: torch_npu destroys events from its own static destructors.
  static Table& table = *new Table;
  return table;
}

}  // namespace

SharedEvent::SharedEvent() {
  Table& table = own_table();
  std::lock_guard lock(table.mutex);
  if (table.used == kMaxEvents && table.freed.empty()) {
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "a process can share at most ", kMaxEvents, " events");
  }
  if (table.used < kMaxEvents) table.freed.push_front(table.used++);
  place_ = {table.pages.id(), table.freed.front()};
  table.freed.pop_front();
  counts_ = static_cast<Counts*>(table.start) + place_.index;
}

SharedEvent::SharedEvent(const aclrtIpcEventHandle& handle) {
  std::memcpy(&place_, handle.reserved, sizeof place_);
  const SharedPages pages(place_.table);
  if (pages.size() != kTableBytes || place_.index >= kMaxEvents) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "this is not the handle of an event");
  }
  mapping_ = pages.map();
  counts_ = static_cast<Counts*>(mapping_) + place_.index;
}

SharedEvent::~SharedEvent() {
  if (mapping_) {
    munmap(mapping_, kTableBytes);
    return;
  }
  std::lock_guard lock(own_table().mutex);
  own_table().freed.push_back(place_.index);
}

aclrtIpcEventHandle SharedEvent::handle() const {
  aclrtIpcEventHandle handle{};
  std::memcpy(handle.reserved, &place_, sizeof place_);
  return handle;
}

void SharedEvent::record(Backlog& backlog) {
  backlog.in_turn([self = shared_from_this(), recording = ++counts_->recorded] {
    std::atomic<uint64_t>& reached = self->counts_->reached;
    uint64_t before = reached;
    while (before < recording && !reached.compare_exchange_weak(before, recording)) continue;
  });
}

bool SharedEvent::is_pending() const { return counts_->reached < counts_->recorded; }

bool SharedEvent::wait_briefly(uint64_t recording, Clock::time_point since) const {
  if (counts_->reached >= recording) return true;
  if (Clock::now() > since + kPatience) {
    fail(ACL_ERROR_RT_WAIT_TIMEOUT, "the process that recorded the event has not reached it");
  }
  std::this_thread::sleep_for(kPause);
  return false;
}

void SharedEvent::hold_back(Backlog& backlog) {
  if (!is_pending()) return;
  backlog.add({[self = shared_from_this(), recording = counts_->recorded.load()] {
    keep_late_fault(guarded("aclrtStreamWaitEvent", [&, since = Clock::now()] {
      while (!self->wait_briefly(recording, since)) continue;
    }));
  }});
}

void SharedEvent::synchronize() const {
  if (!is_pending()) return;
  lent_waiter.load()([&, recording = counts_->recorded.load(), since = Clock::now()] {
    return wait_briefly(recording, since);
  });
}

}  // namespace ascend::host
