// Note [One launch]
// Whatever reads or writes device memory is a Launch, and reaches the device through `submit`:
// aclnn and aclop kernels, copies, memsets and collectives. A Launch owns all that it needs, so it
// may run after its caller has destroyed the descriptors, or more than once. A feature that
// watches, delays or replays work belongs in `submit`, and nowhere else.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "ascend_host/acl.h"
#include "common/small_vector.h"

namespace ascend::host {

struct Call;

// The bytes from the first element of an operand to the end of its last.
struct Region {
  const void* start;
  size_t size;
  // A region that is written may be read too.
  bool is_written;
  bool is_on_device;
};

using Regions = SmallVector<Region, 6>;

struct Launch {
  enum Kind { kKernel, kCopy, kMemset, kCollective };

  Kind kind;
  // It lives as long as the process.
  std::string_view name;
  // A copy has its destination, then its source.
  Regions regions;
  std::function<void()> run;
  // A kernel's descriptors.
  std::shared_ptr<const Call> call = nullptr;
};

// A blocking copy or memset belongs to no stream. NULL is the current device's default stream.
using OptionalStream = std::optional<aclrtStream>;

// The caller may free or reuse such memory as soon as its call returns.
bool touches_pageable_memory(const Launch& launch);

// Checks the stream, and the regions of a kernel or collective against the live allocations. Then
// runs the launch, now or in its turn: see Note [Deferred work]. A graph may take it instead: see
// Note [Graphs].
void submit(OptionalStream stream, Launch launch);

}  // namespace ascend::host
