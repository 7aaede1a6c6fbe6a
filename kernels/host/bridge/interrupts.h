// Makes Ctrl-C wait for the end of a Python kernel, as it waits for one of torch's own.
//
// Raised inside a kernel, KeyboardInterrupt would leave an output half written, and would reach the
// user as the RuntimeError that torch_npu makes of a status. A second Ctrl-C does not wait.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend::bridge {

bool is_main_thread();

// A C function can only fail with a status, of which torch_npu makes a RuntimeError, and that would
// skip the script's `except KeyboardInterrupt`. So a trace function, which sees an error before any
// handler does, raises this one in its place. Needs the GIL and the main thread.
void raise_in_place_of_status(const pybind11::error_already_set& error);

// Needs the GIL. It has an effect only on the main thread, where Python runs signal handlers.
class InterruptsDeferred {
 public:
  InterruptsDeferred();
  ~InterruptsDeferred();
  InterruptsDeferred(const InterruptsDeferred&) = delete;

 private:
  bool active_;
};

}  // namespace ascend::bridge
