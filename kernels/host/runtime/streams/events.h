// Events: places in a stream's work, for which the host and other streams can wait.
#pragma once

#include "ascend_host/acl.h"

namespace ascend::host {

aclrtEvent create_event(uint32_t flags = 0);

// These do the work at once, whether or not a graph is being captured.
void record_event(aclrtEvent event, aclrtStream stream);
void make_stream_wait(aclrtStream stream, aclrtEvent event);

}  // namespace ascend::host
