#include "host/runtime/launch.h"

#include <algorithm>
#include <shared_mutex>
#include <thread>

#include "ascend_host/aclnn.h"
#include "host/runtime/counters.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/graphs/capture.h"
#include "host/runtime/graphs/task_groups.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/memory/checking.h"
#include "host/runtime/memory/memory.h"
#include "host/runtime/observer.h"
#include "host/runtime/streams/faults.h"
#include "host/runtime/streams/streams.h"
#include "host/runtime/utilization.h"

namespace ascend::host {
namespace {

// Each running launch holds it shared. Never destroyed: a stream's thread may outlive main.
auto& running = *new std::shared_mutex;

void check_can_run(const Launch& launch, int32_t device) {
  if (device != current_device()) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to device ", device,
         ", but the current device is ", current_device());
  }
  for (const Region& region : launch.regions) {
    if (region.size == 0 || !region.is_on_device) continue;
    const auto owner = device_holding(region.start, region.size);
    if (!owner || !can_reach(device, *owner)) {
      fail(ACLNN_ERR_RUNTIME_ERROR, "a tensor or the workspace (", region.size, " bytes at ",
           region.start, ") is not inside a live allocation of device ", device);
    }
  }
}

void run(const Launch& launch) {
  const std::shared_lock lock(running);
  const DeviceAccess access;
  const auto start = Clock::now();
  launch.run();
  const auto time = Clock::now() - start;
  count(launch, time);
  if (launch.kind == Launch::kKernel) add_busy_time(time);
}

void defer(Backlog& backlog, Launch launch) {
  Regions regions = launch.regions;
  auto run_late = [launch = std::move(launch)] {
    keep_late_fault(guarded(launch.name, [&] { run(launch); }));
  };
  backlog.add({std::move(run_late), std::move(regions)});
}

}  // namespace

bool touches_pageable_memory(const Launch& launch) {
  return launch.kind == Launch::kCopy &&
         std::any_of(launch.regions.begin(), launch.regions.end(), [](const Region& region) {
           return !region.is_on_device && !block_holding(region.start, region.size);
         });
}

void between_launches(const std::function<void()>& work) {
  // It never queues for the lock, which would stop launches that a running one may depend on.
  lent_waiter.load()([&] {
    const std::unique_lock lock(running, std::try_to_lock);
    lock ? work() : std::this_thread::sleep_for(std::chrono::microseconds(50));
    return lock.owns_lock();
  });
}

void submit(OptionalStream stream, Launch launch) {
  const auto backlog = backlog_of(stream.value_or(nullptr));
  const bool is_collective = launch.kind == Launch::kCollective;
  if (launch.kind == Launch::kKernel || is_collective) check_can_run(launch, backlog->device());
  if (!stream) refuse_if_mode_forbids_blocking();
  if (stream && (capture_launch(*stream, launch) || take_as_update(*stream, launch))) return;
  tell(&Observer::launched, launch, stream ? backlog.get() : nullptr, backlog->device());
  if (is_device_replaced) return count(launch, {});
  if (is_collective || (stream && !backlog->is_empty())) {
    if (!touches_pageable_memory(launch)) return defer(*backlog, std::move(launch));
    backlog->wait_for(backlog->last());
  }
  run(launch);
}

}  // namespace ascend::host
