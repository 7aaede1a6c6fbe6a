// Makes Ctrl-C wait for the end of a Python kernel, as it waits for one of torch's own.
//
// Raised inside a kernel, KeyboardInterrupt would leave an output half written, and would reach the
// user as the RuntimeError that torch_npu makes of a status. A second Ctrl-C does not wait.
#pragma once

namespace ascend::bridge {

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
