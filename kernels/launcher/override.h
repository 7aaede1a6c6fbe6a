// What the dispatcher calls for an operator of torch_npu's that we replace.
//
// The dispatcher reads its table without a lock, so a registration cannot be taken back while other
// threads run. An override is therefore registered once, and switches between the two kernels.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend::launcher {

namespace py = pybind11;

struct Override {
  py::object call(PyObject* arguments, PyObject* keywords) const;

  py::object ours, original;
  // The GIL guards it.
  static inline bool are_suspended = false;
};

// Makes a result of torch.library.get_kernel run its kernel without the GIL, as the dispatcher
// does. If a kernel fails while its caller holds the GIL, torch_npu aborts the process.
void release_gil_in(py::handle safe_kernel);

}  // namespace ascend::launcher
