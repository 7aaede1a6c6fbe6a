// Skips an in-place operator's Python when the call is a repeat.
//
// For a small tensor, the checks cost as much as the launch. They depend only on the arguments'
// layouts and values. So a signature's first call is noted, and its second is watched. If all that
// it did was to pass its own arguments to one kernel, later calls go to that kernel directly.
#pragma once

#include <array>
#include <vector>

#include "launcher/aclnn_kernel.h"

namespace ascend::launcher {

class Shortcut {
 public:
  explicit Shortcut(py::object function) : function_(std::move(function)) {}

  py::object call(const py::tuple& arguments, PyObject* keywords);

 private:
  struct Known {
    std::vector<int64_t> signature;
    // NULL until a call has been watched; then the kernel's Python object, or None.
    py::object owner{};
    AclnnKernel* kernel = nullptr;
  };

  Known* find(const py::tuple& arguments);
  void remember(const py::tuple& arguments);
  py::object watch(const py::tuple& arguments);

  py::object function_;
  // The GIL guards these.
  std::array<Known, 8> known_;
  size_t remembered_ = 0;
};

}  // namespace ascend::launcher
