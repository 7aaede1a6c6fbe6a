// The part of an event that other processes see: how often it was recorded, and reached.
#pragma once

#include <memory>

#include "host/runtime/memory/shared_pages.h"
#include "host/runtime/streams/backlog.h"

namespace ascend::host {

class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  SharedEvent();
  explicit SharedEvent(const aclrtIpcEventHandle& handle);
  SharedEvent(const SharedEvent&) = delete;
  ~SharedEvent();

  aclrtIpcEventHandle handle() const;
  void record(Backlog& backlog);
  // These three concern the last recording so far, by any process.
  bool is_pending() const;
  void hold_back(Backlog& backlog);
  void synchronize() const;

 private:
  struct Counts {
    std::atomic<uint64_t> recorded, reached;
  };
  struct Place {
    SharedPages::Id table;
    uint64_t index;
  };

  bool wait_briefly(uint64_t recording, Clock::time_point since) const;

  Place place_;
  Counts* counts_;
  // Only an event that was opened from a handle has its own.
  void* mapping_ = nullptr;
};

}  // namespace ascend::host
