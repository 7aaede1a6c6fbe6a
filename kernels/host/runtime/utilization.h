// How busy each device has been. The time is the CPU's, and says nothing of a card.
#pragma once

#include "host/runtime/streams/backlog.h"

namespace ascend::host {

// Of a kernel on the current device.
void add_busy_time(Clock::duration time);

}  // namespace ascend::host
