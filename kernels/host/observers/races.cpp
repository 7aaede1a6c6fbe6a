#include "host/observers/races.h"

#include <algorithm>
#include <utility>

#include "host/aclnn/call.h"
#include "host/aclnn/formats.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/streams/backlog.h"

namespace ascend::host {
namespace {

// For each stream. It bounds the time and memory of a script that never waits.
constexpr size_t kMostAccesses = 1 << 14;

// None unless the bytes are pinned, which also means that they are still there to be read.
std::optional<size_t> digest_of(const Footprint& bytes) {
  const auto block = block_holding(bytes.start(), bytes.span());
  if (!block || block->kind != Block::kPinned) return std::nullopt;
  return std::hash<std::string_view>{}(std::string_view(bytes.start(), bytes.span()));
}

}  // namespace

std::vector<RaceDetector::Access> RaceDetector::accesses_of(const Launch& launch) {
  std::vector<Access> accesses;
  if (!launch.call) {
    for (const Region& region : launch.regions) {
      accesses.push_back(
          {Footprint(region.start, region.size), region.is_written, region.is_on_device});
    }
    return accesses;
  }
  launch.call->for_each_tensor([&](const aclTensor& given, bool is_output) {
    if (given.is_on_host) return;
    const aclTensor tensor = as_stored(given);
    const Footprint bytes(tensor.data(), item_size(tensor.dtype), tensor.rank(),
                          tensor.shape.data(), tensor.strides.data());
    accesses.push_back({bytes, is_output, /*is_on_device=*/true});
  });
  return accesses;
}

RaceDetector::Timeline& RaceDetector::timeline_of(const Backlog& stream) {
  Timeline& timeline = timelines_[&stream];
  timeline.device = stream.device();
  return timeline;
}

// With the latest access of some stream that is not ordered before this one.
std::optional<Race> RaceDetector::find_race(const Access& access, const Backlog* stream) {
  if (access.is_write) forget_retired(access.bytes, access.is_on_device);
  for (auto& [other, timeline] : timelines_) {
    const Tick awaited = stream ? timeline_of(*stream).clock[other] : 0;
    const auto& all = (access.is_on_device ? timeline.on_device : timeline.on_host).accesses;
    for (auto earlier = all.rbegin(); earlier != all.rend() && earlier->tick > awaited; ++earlier) {
      if ((earlier->is_write || access.is_write) && earlier->bytes.overlaps(access.bytes)) {
        return Race{{earlier->site, /*is_on_stream=*/true, earlier->is_write},
                    {access.site, stream != nullptr, access.is_write},
                    access.is_on_device};
      }
    }
  }
  return std::nullopt;
}

void RaceDetector::forget_retired(const Footprint& bytes, bool is_on_device) {
  for (auto& [stream, timeline] : timelines_) {
    auto& [all, retired] = is_on_device ? timeline.on_device : timeline.on_host;
    const auto end = std::partition_point(
        all.begin(), all.end(), [last = retired](const Access& one) { return one.tick <= last; });
    const auto overlaps = [&](const Access& one) { return one.bytes.overlaps(bytes); };
    all.erase(std::remove_if(all.begin(), end, overlaps), end);
  }
}

bool RaceDetector::is_being_written(const Footprint& host_bytes) const {
  for (const auto& [stream, timeline] : timelines_) {
    for (const Access& access : timeline.on_host.accesses) {
      if (access.is_write && access.bytes.overlaps(host_bytes)) return true;
    }
  }
  return false;
}

void RaceDetector::drop_digests(const Footprint& host_bytes) {
  for (auto& [stream, timeline] : timelines_) {
    for (Access& access : timeline.on_host.accesses) {
      if (access.bytes.overlaps(host_bytes)) access.digest.reset();
    }
  }
}

void RaceDetector::compare_digests(History& history, Tick until) {
  for (Access& access : history.accesses) {
    if (access.tick > until) break;
    const auto before = std::exchange(access.digest, std::nullopt);
    if (before && digest_of(access.bytes).value_or(*before) != *before) {
      unreported_.push_back({{access.site, /*is_on_stream=*/true, /*is_write=*/false},
                             {nullptr, /*is_on_stream=*/false, /*is_write=*/true},
                             /*is_in_device_memory=*/false});
    }
  }
}

void RaceDetector::host_waited(const VectorClock& clock) {
  for (const auto& [stream, tick] : clock) {
    Timeline& timeline = timelines_.at(stream);
    compare_digests(timeline.on_host, tick);
    for (auto* all : {&timeline.on_device.accesses, &timeline.on_host.accesses}) {
      while (!all->empty() && all->front().tick <= tick) all->pop_front();
    }
  }
}

void RaceDetector::launched(Launch& launch, const Backlog* stream, int32_t) {
  const auto site = std::make_shared<const Site>(environment_.site_of(launch.name));
  std::vector<Access> accesses = accesses_of(launch);
  {
    std::lock_guard lock(mutex_);
    const Tick tick = stream ? ++timeline_of(*stream).clock[stream] : 0;
    std::optional<Race> race;
    for (Access& access : accesses) {
      access.site = site, access.tick = tick;
      if (const auto found = find_race(access, stream); found && !race) race = found;
      if (access.is_on_device) continue;
      if (access.is_write) {
        drop_digests(access.bytes);
      } else if (stream && !is_being_written(access.bytes)) {
        access.digest = digest_of(access.bytes);
      }
    }
    if (race) unreported_.push_back(*race);
    // Blocking work is over before anything else starts.
    if (!stream) accesses.clear();
    for (Access& access : accesses) {
      Timeline& timeline = timeline_of(*stream);
      auto& all = (access.is_on_device ? timeline.on_device : timeline.on_host).accesses;
      all.push_back(std::move(access));
      if (all.size() > kMostAccesses) all.pop_front();
    }
  }
  flush();
}

bool RaceDetector::needs_host() {
  std::lock_guard lock(mutex_);
  return !unreported_.empty() ||
         std::any_of(timelines_.begin(), timelines_.end(), [](const auto& entry) {
           const auto& [all, retired] = entry.second.on_device;
           return !entry.second.on_host.accesses.empty() ||
                  (!all.empty() && all.front().tick <= retired);
         });
}

void RaceDetector::host_touches(std::string_view name, const Footprint& bytes, bool is_write) {
  std::unique_lock lock(mutex_);
  auto race = find_race({bytes, is_write, /*is_on_device=*/false}, nullptr);
  if (!race) return;
  if (is_write) drop_digests(bytes);
  lock.unlock();
  race->later.site = std::make_shared<const Site>(environment_.site_of(name));
  environment_.report(*race);
}

void RaceDetector::allocated(const Footprint& bytes) {
  std::lock_guard lock(mutex_);
  for (const bool is_on_device : {false, true}) forget_retired(bytes, is_on_device);
}

void RaceDetector::flush() {
  std::unique_lock lock(mutex_);
  const auto races = std::exchange(unreported_, {});
  lock.unlock();
  for (const Race& race : races) environment_.report(race);
}

void RaceDetector::finish() {
  std::unique_lock lock(mutex_);
  for (const auto& [stream, timeline] : timelines_) host_waited(timeline.clock);
  lock.unlock();
  flush();
}

void RaceDetector::event_recorded(aclrtEvent event, const Backlog& stream) {
  std::lock_guard lock(mutex_);
  events_[event] = timeline_of(stream).clock;
}

void RaceDetector::event_cleared(aclrtEvent event) {
  std::lock_guard lock(mutex_);
  events_.erase(event);
}

void RaceDetector::stream_waits(const Backlog& stream, aclrtEvent event) {
  std::lock_guard lock(mutex_);
  VectorClock& clock = timeline_of(stream).clock;
  for (const auto& [other, tick] : events_[event]) clock[other] = std::max(clock[other], tick);
}

void RaceDetector::host_waited_for_event(aclrtEvent event) {
  std::lock_guard lock(mutex_);
  host_waited(events_[event]);
}

void RaceDetector::host_waited_for_stream(const Backlog& stream) {
  std::lock_guard lock(mutex_);
  host_waited(timeline_of(stream).clock);
}

void RaceDetector::host_waited_for_device(int32_t device) {
  std::lock_guard lock(mutex_);
  for (const auto& [stream, timeline] : timelines_) {
    if (timeline.device == device) host_waited(timeline.clock);
  }
}

void RaceDetector::event_polled(aclrtEvent event) {
  const Poller poller = environment_.poller();
  if (poller == Poller::kScript) return host_waited_for_event(event);
  std::lock_guard lock(mutex_);
  for (const auto& [stream, tick] : events_[event]) {
    auto& [device, clock, on_device, on_host] = timelines_.at(stream);
    compare_digests(on_host, tick);
    on_host.retired = std::max(on_host.retired, tick);
    if (poller == Poller::kAllocator) on_device.retired = std::max(on_device.retired, tick);
  }
}

}  // namespace ascend::host
