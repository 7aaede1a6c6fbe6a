// Skips an in-place operator's Python when the call is a repeat.
//
// For a small tensor, the checks cost as much as the launch. They depend only on the arguments'
// layouts and values. So a signature's first call is noted, and its second is watched. If all that
// it did was to pass its own arguments to one kernel, later calls go to that kernel directly.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "launcher/aclnn_kernel.h"
#include "launcher/signature.h"

namespace ascend::launcher {

class Shortcut {
 public:
  explicit Shortcut(py::object function) : function_(std::move(function)) {}

  py::object call(const py::tuple& arguments, PyObject* keywords);
  // Launches a repeat without the GIL, and says whether it did.
  bool try_to_launch(const BoxedValue* arguments, size_t count);

 private:
  enum class State { kUnknown, kNoted, kWatched };
  struct Outcome {
    State state = State::kUnknown;
    // The kernel that can stand in for the call, if the watched call had one.
    AclnnKernel* kernel = nullptr;
  };
  struct Known {
    std::vector<int64_t> signature;
    Outcome outcome;
  };

  Outcome find(const Signature* signature);
  void remember(const py::tuple& arguments, Outcome outcome);
  py::object watch(const py::tuple& arguments);

  py::object function_;
  // Keeps alive each kernel that `known_` has named, since another thread may be launching it.
  py::set kernels_;
  std::mutex mutex_;
  std::array<Known, 8> known_;
  std::atomic<size_t> remembered_ = 0;
};

}  // namespace ascend::launcher
