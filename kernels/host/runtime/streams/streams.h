// Note [Deferred work]
// A stream with nothing pending runs a launch at once, on the caller's thread, which is one of the
// orders that a card may choose. A collective cannot run so, since it waits for other processes.
// It goes to the stream's backlog, which has a thread of its own. So does all that is ordered after
// it, by its stream or through an event, until the backlog is empty again.
//
// As on a card, a blocking copy belongs to no stream and waits for none: torch_npu synchronises
// first. If it waited for them all, a rank could not prepare a send while a receive is pending.
#pragma once

#include "ascend_host/acl.h"
#include "host/runtime/streams/backlog.h"

namespace ascend::host {

aclrtStream create_stream(int32_t device);

// These fail unless the stream is live. NULL is the current device's default stream.
std::shared_ptr<Backlog> backlog_of(aclrtStream stream);
int32_t device_of(aclrtStream stream);

// Returns once the stream's work is done. Fails on a late fault: see Note [Late faults].
void wait_for(aclrtStream stream, Deadline deadline = {});

// Returns once no pending work touches these bytes, so that their pages can be taken away.
void wait_for_users_of(const void* start, size_t size);

// Returns once every stream of every device is idle. It leaves late faults where they are.
void wait_for_all_streams();

// Each ends once it is idle. torch_npu gives every process group another stream, and destroys none.
void end_stream_threads();

// Does the work at a moment when no launch is running, and lets none start meanwhile.
void between_launches(const std::function<void()>& work);

}  // namespace ascend::host
