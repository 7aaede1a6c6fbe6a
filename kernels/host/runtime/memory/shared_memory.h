#pragma once

namespace ascend::host {

// For an allocation that is being freed. Processes that have imported it keep its pages.
void stop_sharing(void* start);

}  // namespace ascend::host
