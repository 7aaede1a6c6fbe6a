#include "host/runtime/watchers.h"

namespace ascend::host {

std::atomic<Timekeeper*> timekeeper{nullptr};
std::atomic<OrderWatcher*> order_watcher{nullptr};
std::atomic<StandIn*> stand_in{nullptr};

}  // namespace ascend::host
