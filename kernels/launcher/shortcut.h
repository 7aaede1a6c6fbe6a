// Skips an in-place operator's Python when the call is a repeat.
//
// For a small tensor, the checks cost as much as the launch. They depend only on the arguments'
// layouts and values, so once a call has passed its own arguments straight to a kernel, one with
// the same signature can go there directly.
#pragma once

#include <array>
#include <vector>

#include "launcher/aclnn_kernel.h"

namespace ascend::launcher {

class Shortcut {
 public:
  explicit Shortcut(py::object function) : function_(std::move(function)) {}

  py::object call(const py::tuple& arguments, PyObject* keywords);

  // Told of every aclnn launch from Python.
  static void note_launch(py::handle kernel, const py::tuple& arguments);

 private:
  struct Known {
    std::vector<int64_t> signature;
    py::object owner;
    AclnnKernel* kernel = nullptr;
  };

  const Known* find(const py::tuple& arguments);

  py::object function_;
  // The GIL guards these.
  std::array<Known, 8> known_;
  size_t remembered_ = 0;
};

}  // namespace ascend::launcher
