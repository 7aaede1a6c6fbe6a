// Streams and events. Work runs at launch, which is one of the orders that a card may choose.
#pragma once

#include "ascend_host/acl.h"

namespace ascend::host {

// Fails unless the stream is live. NULL is the current device's default stream.
int32_t device_of(aclrtStream stream);

// Returns once the stream's work is done. Fails on a late fault: see Note [Late faults].
void wait_for(aclrtStream stream);

}  // namespace ascend::host
