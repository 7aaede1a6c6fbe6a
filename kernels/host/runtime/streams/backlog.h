// The work that a stream has put off, and the thread that runs it. See Note [Deferred work].
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "host/runtime/launch.h"

namespace ascend::host {

using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

// Calls `attempt`, which blocks for a moment, until it returns true. An embedder lends one that
// gives up its locks meanwhile, since the awaited work may need them. It may throw Error.
using Waiter = void (*)(const std::function<bool()>& attempt);
extern std::atomic<Waiter> lent_waiter;

// torch_npu's blocking wait for a collective is a loop that asks HCCL for faults, and then polls an
// event. HCCL sets this, so that the poll gives the lent waiter its chance to throw.
extern thread_local bool polls_a_collective;

// How long ago the task that this thread is running was added. Zero on any but a stream's thread.
Clock::duration age_of_running_task();

class Backlog : public std::enable_shared_from_this<Backlog> {
 public:
  // The number of tasks up to and including one. 0 is always done.
  using Ticket = uint64_t;

  struct Task {
    // It must not throw.
    std::function<void()> run;
    Regions regions = {};
    Clock::time_point added = Clock::now();
  };

  explicit Backlog(int32_t device) : device_(device) {}

  int32_t device() const { return device_; }
  Ticket last() const { return added_; }
  bool is_done(Ticket ticket) const { return finished_ >= ticket; }
  bool is_empty() const { return is_done(last()); }

  // Blocks while the backlog is very long, as a card's stream does.
  Ticket add(Task task);
  // Runs the function now if nothing is pending, and otherwise adds it.
  void in_turn(std::function<void()> run);
  // The last unfinished task that touches these bytes, or 0.
  Ticket last_to_touch(const void* start, size_t size);
  // For a caller of the C interface. Fails at the deadline, or if the lent waiter gives up.
  void wait_for(Ticket ticket, Deadline deadline = {});
  // For a task of another backlog.
  void block_until(Ticket ticket);
  // Ends the thread, once it has nothing to do. The next task starts another.
  void end_thread();

 private:
  bool wait_briefly(Ticket ticket);
  void serve();

  const int32_t device_;
  std::mutex mutex_;
  std::condition_variable has_work_, has_progressed_;
  // The first is running.
  std::deque<Task> tasks_;
  std::atomic<Ticket> added_{0}, finished_{0};
  // So that a waiter is not woken by every task before its own.
  Ticket first_awaited_ = UINT64_MAX;
  bool has_thread_ = false, wants_thread_ = false;
};

}  // namespace ascend::host
