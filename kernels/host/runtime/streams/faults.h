// Note [Late faults]
// With its task queue on, torch_npu launches from a thread of its own. If a launch fails there, it
// raises once and then drops every later operator in silence, so that their outputs hold garbage.
// So on that thread a launch never fails. Its fault is kept, and the device's next synchronisation
// reports it, as a card reports a fault inside a kernel. Later work runs as usual.
// The same goes for a launch that fails in a stream's backlog, where it has no caller to tell.
// A fault that is still kept when the script ends fails the process: see host/startup/at_exit.py.
#pragma once

#include <cstdint>

namespace ascend::host {

// These take the status of a launch, whose message `report` has kept.
void keep_late_fault(int status);
// Returns what the caller is told.
int launch_status(int status);

// Throws the first fault that the device has kept since the last call, if there is one.
void raise_late_fault(int32_t device);

// For `.cpu()`, torch_npu synchronises, copies even if that failed, and then raises an error
// without the fault's message. So a blocking copy throws the fault again, if nobody has read the
// message.
void repeat_unread_fault();

}  // namespace ascend::host
