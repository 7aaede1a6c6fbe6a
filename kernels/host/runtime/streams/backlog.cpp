#include "host/runtime/streams/backlog.h"

#include <pthread.h>

#include <algorithm>
#include <thread>

#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"

namespace ascend::host {
namespace {

constexpr Backlog::Ticket kMaxLength = 1 << 15;
constexpr std::chrono::milliseconds kMoment{50};

thread_local bool serves_a_backlog = false;
thread_local Clock::time_point running_task_added;

void wait_plainly(const std::function<bool()>& attempt) {
  while (!attempt()) continue;
}

}  // namespace

std::atomic<Waiter> lent_waiter{wait_plainly};
thread_local bool polls_a_collective = false;

Clock::duration age_of_running_task() {
  return serves_a_backlog ? Clock::now() - running_task_added : Clock::duration::zero();
}

Backlog::Ticket Backlog::add(Task task) {
  check_not_forked();
  if (const Ticket length = last(); length > kMaxLength) wait_for(length - kMaxLength);
  std::lock_guard lock(mutex_);
  if (!has_thread_) std::thread([self = shared_from_this()] { self->serve(); }).detach();
  has_thread_ = wants_thread_ = true;
  tasks_.push_back(std::move(task));
  has_work_.notify_one();
  return ++added_;
}

void Backlog::in_turn(std::function<void()> run) {
  if (is_empty()) return run();
  add({std::move(run)});
}

Backlog::Ticket Backlog::last_to_touch(const void* start, size_t size) {
  if (is_empty()) return 0;
  const auto* first = static_cast<const char*>(start);
  const auto overlaps = [&](const Region& region) {
    const auto* other = static_cast<const char*>(region.start);
    return other < first + size && first < other + region.size;
  };
  std::lock_guard lock(mutex_);
  for (size_t count = tasks_.size(); count > 0; --count) {
    const Regions& regions = tasks_[count - 1].regions;
    if (std::any_of(regions.begin(), regions.end(), overlaps)) return finished_ + count;
  }
  return 0;
}

void Backlog::wait_for(Ticket ticket, Deadline deadline) {
  // A forked child has no thread to wait for. A stream's own thread gets here only if a Python
  // kernel sets off the garbage collector, and might wait for itself.
  if (is_done(ticket) || is_forked() || serves_a_backlog) return;
  lent_waiter.load()([&] {
    if (deadline && Clock::now() > *deadline) {
      fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream's work did not finish in time");
    }
    return wait_briefly(ticket);
  });
}

void Backlog::block_until(Ticket ticket) {
  wait_plainly([&] { return wait_briefly(ticket); });
}

void Backlog::end_thread() {
  if (is_forked()) return;
  std::lock_guard lock(mutex_);
  wants_thread_ = false;
  has_work_.notify_one();
}

bool Backlog::wait_briefly(Ticket ticket) {
  std::unique_lock lock(mutex_);
  if (is_done(ticket)) return true;
  first_awaited_ = std::min(first_awaited_, ticket);
  has_progressed_.wait_for(lock, kMoment);
  return is_done(ticket);
}

void Backlog::serve() {
  pthread_setname_np(pthread_self(), "npu_stream");
  serves_a_backlog = true;
  aclrtSetDevice(device_);
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [&] { return !wants_thread_ || !tasks_.empty(); });
    if (tasks_.empty()) break;
    auto run = std::move(tasks_.front().run);
    running_task_added = tasks_.front().added;
    lock.unlock();
    run();
    // What the task owns is released outside the lock, and before anyone learns that it is done.
    run = nullptr;
    lock.lock();
    tasks_.pop_front();
    if (++finished_ >= first_awaited_) {
      first_awaited_ = UINT64_MAX;
      has_progressed_.notify_all();
    }
  }
  has_thread_ = false;
}

}  // namespace ascend::host
