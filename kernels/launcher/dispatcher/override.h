// What the dispatcher calls for an operator of torch_npu's that we replace.
//
// The dispatcher reads its table without a lock, so a registration cannot be taken back while other
// threads run. An override is therefore registered once, and switches between the two kernels.
#pragma once

#include <atomic>

#include "launcher/dispatcher/boxed.h"

namespace ascend::launcher {

struct Override {
  py::object call(PyObject* arguments, PyObject* keywords) const;

  py::object ours, original;
  static inline std::atomic<bool> are_suspended = false;
};

// That of a result of torch.library.get_kernel, which is never freed afterwards.
BoxedKernel& kernel_in(py::handle safe_kernel);

// Makes a result of torch.library.get_kernel run its kernel without the GIL, as the dispatcher
// does. If a kernel fails while its caller holds the GIL, torch_npu aborts the process.
void release_gil_in(py::handle safe_kernel);

}  // namespace ascend::launcher
